#!/bin/bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)
# run_autograder looks here first.
own_commands=$(dirname "$source")/bin

has() { command -v "$1" > /dev/null; }

# Ubuntu and Debian.
install_with_apt() {
  local need missing=()
  for need in python3:python3 gcc:gcc g++:g++ javac:default-jdk-headless node:nodejs rustc:rustc; do
    has "${need%%:*}" || missing+=("${need#*:}")
  done
  if [ "${#missing[@]}" -gt 0 ]; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install --yes --no-install-recommends libc6-dev "${missing[@]}"
  fi
}

# Installs the first of these packages that the distribution has.
first_of() {
  local package
  for package; do
    dnf install --assumeyes "$package" && return
  done
  echo "None of these packages could be installed: $*" >&2
  return 1
}

# Fedora and Rocky. Rocky's default Python and Node are years older than the ones that it offers beside them.
install_with_dnf() {
  local python stream
  if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2> /dev/null; then
    first_of python3.12 python3.11 python39 python3
    # The image's own tools keep their `python3`.
    for python in python3.12 python3.11 python3.9; do
      has "$python" || continue
      mkdir -p "$own_commands"
      ln -sf "$(command -v "$python")" "$own_commands/python3"
      break
    done
  fi
  has gcc || first_of gcc
  has g++ || first_of gcc-c++
  has javac || first_of java-21-openjdk-devel java-17-openjdk-devel java-latest-openjdk-devel
  has rustc || first_of rust
  if ! has node; then
    # Only Rocky needs a stream.
    for stream in 22 20 18; do
      dnf module enable --assumeyes "nodejs:$stream" && break
    done
    first_of nodejs
  fi
}

if has apt-get; then
  install_with_apt
elif has dnf; then
  install_with_dnf
else
  echo "This image has neither apt-get nor dnf, so only the toolchains that it has can be used." >&2
fi

# What cannot grade on this image fails the build, and not the first student.
chmod +x "$source/grader"
"$source/grader" --version
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
trap 'echo "The trial grading failed, so this image cannot grade. The cause is above." >&2' ERR
cd "$trial"
mkdir submission results doubling
ln -s "$source" source
# Submissions are graded on other machines, so nothing that is learned about this one is kept.
export XDG_CACHE_HOME=$trial/cache PATH=$own_commands:$PATH

# A course seldom takes all six languages, so one that does not work is only reported.
source/grader doctor || true

# A correct program earns full marks, and the exercise gives a grade, which it does only once its reference has passed.
echo 'print(2 * int(input("Number: ")))' > submission/trial.py
echo 21 > doubling/1.in
echo 42 > doubling/1.ans
source/grader run submission --exercise doubling
bash source/run_autograder
echo "The trial grading worked."
