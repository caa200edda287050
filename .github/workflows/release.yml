# Publishes the static binary, the wheel and their checksums when a tag such as v0.2.0 is pushed.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        # The library that the grader loads into programs must work with an old C library.
        machine: [ubuntu-22.04, ubuntu-22.04-arm]
      fail-fast: false
    runs-on: ${{ matrix.machine }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup update stable && pipx install maturin && .ci/release
      - name: Try the wheel
        run: |
          pipx install target/dist/grader-*.whl
          test "$(grader --version)" = "grader ${GITHUB_REF_NAME#v}"
          grader run examples/mariokart.py
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.machine }}
          path: target/dist
  publish:
    needs: build
    # One kind of machine that fails does not hold back the other.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
