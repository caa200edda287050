# Grades a student's repository at every push. Save it as .github/workflows/grade.yml, and replace
# OWNER/grader with the repository that holds the grader.
name: Grade
on: push
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: OWNER/grader@main
        with:
          exercise: mariokart
          # The URL of a prebuilt grader. Without it, every run builds one first.
          binary: ${{ vars.GRADER_URL }}
