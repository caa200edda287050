name: grader
description: Grade a beginner's console program, with annotations and a step summary
inputs:
  exercise:
    description: A bundled exercise's name, or an exercise's folder. Leave it out to only put `grader` on the PATH.
    required: false
    default: ""
  submission:
    description: A source file, a folder, a zip or an executable
    required: false
    default: "."
  binary:
    description: The path or https URL of a prebuilt grader. Without one, the action builds it from its own checkout.
    required: false
    default: ""
  sha256:
    description: The checksum that the prebuilt grader must have
    required: false
    default: ""
runs:
  using: composite
  steps:
    # Inputs reach the scripts as variables, so that none is ever read as a command.
    - name: Install the grader
      shell: bash
      env:
        BINARY: ${{ inputs.binary }}
        SHA256: ${{ inputs.sha256 }}
      run: |
        folder="$RUNNER_TEMP/grader-bin"
        mkdir -p "$folder"
        case "$BINARY" in
          "")
            cargo build --release --locked --manifest-path "$GITHUB_ACTION_PATH/Cargo.toml" --target-dir "$RUNNER_TEMP/grader-build"
            cp "$RUNNER_TEMP/grader-build/release/grader" "$folder/grader" ;;
          https://*) curl --fail --silent --show-error --location --retry 3 --output "$folder/grader" "$BINARY" ;;
          *) cp -- "$BINARY" "$folder/grader" ;;
        esac
        if [ -n "$SHA256" ]; then
          echo "$SHA256  $folder/grader" | sha256sum --check --quiet
        fi
        chmod +x "$folder/grader"
        echo "$folder" >> "$GITHUB_PATH"
    - name: Grade
      if: inputs.exercise != ''
      shell: bash
      env:
        EXERCISE: ${{ inputs.exercise }}
        SUBMISSION: ${{ inputs.submission }}
      # Status 3 means that nothing failed and a person has to look, which the warnings say.
      run: grader run --format github --exercise "$EXERCISE" -- "$SUBMISSION" || { status=$?; [ "$status" -eq 3 ] || exit "$status"; }
