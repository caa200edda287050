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
    description: The path or https URL of a prebuilt grader. Without one, it is that of this version's release.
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
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
      run: |
        folder="$RUNNER_TEMP/grader-bin"
        mkdir -p "$folder"
        download() { curl --fail --silent --show-error --location --retry 3 "$@"; }
        case "$BINARY" in
          "")
            version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
            released="$RELEASES/v$version/grader-$(uname -m)-linux"
            download --output "$folder/grader" "$released"
            SHA256=${SHA256:-$(download "$released.sha256" | cut -d ' ' -f 1)} ;;
          https://*) download --output "$folder/grader" "$BINARY" ;;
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
