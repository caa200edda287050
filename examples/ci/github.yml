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
      - uses: OWNER/grader@v0.2.0
        with:
          exercise: mariokart
