#!/bin/bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail

missing=()
for need in python3:python3 gcc:gcc g++:g++ javac:default-jdk-headless node:nodejs rustc:rustc; do
  command -v "${need%%:*}" > /dev/null || missing+=("${need#*:}")
done
if [ "${#missing[@]}" -gt 0 ]; then
  export DEBIAN_FRONTEND=noninteractive
  apt-get update
  apt-get install --yes --no-install-recommends libc6-dev "${missing[@]}"
fi

# A binary that cannot run on this image fails the build, and not the first student.
chmod +x "$(dirname "$0")/grader"
"$(dirname "$0")/grader" --version
