# Grades a student's repository at every push. Save it as .gitlab-ci.yml, and set the CI/CD variable
# GRADER_URL to the address of a release's grader-x86_64-linux.
grade:
  image: python:3
  script:
    - curl --fail --silent --show-error --location --output /usr/local/bin/grader "$GRADER_URL"
    - chmod +x /usr/local/bin/grader
    - rm -f report.xml
    - grader run . --exercise mariokart --format junit > report.xml
  allow_failure:
    # Nothing failed, and something needs a person's look.
    exit_codes: 3
  artifacts:
    when: always
    reports:
      junit: report.xml
