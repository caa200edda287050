# Grades the class in a private repository's submissions/ folder on four machines, and merges the shards.
# Replace OWNER/grader with the repository that holds the grader.
name: Grade the class
on: workflow_dispatch
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: OWNER/grader@v0.2.0
      # Status 3 means that some submissions need a person, whom the report lists.
      - run: grader class submissions --exercise mariokart --shard "$SHARD" --out shard || [ $? -eq 3 ]
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard
  merge:
    needs: grade
    # The merge itself refuses a class with a shard missing.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/grader@v0.2.0
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: grader merge shards/* --out results || [ $? -eq 3 ]
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results
          path: results
