name: plugfest
description: Find what agent clients would drop or break in a plugin, and mark it in the pull request.
branding:
  icon: check-circle
  color: green

inputs:
  path:
    description: Files or folders to check, one a line.
    default: .
  target:
    description: Targets to check for, separated by commas, or all. By default, those whose manifest is there.
    default: ""
  profile:
    description: A set of stricter rules, skills-strict or publish.
    default: ""
  baseline:
    description: A file of known findings to pass over.
    default: ""
  strict:
    description: Fail on warnings too, true or false.
    default: "false"
  validate:
    description: With false, do not run validate. plugfest is on PATH for later steps either way.
    default: "true"
  build:
    description: With true, report what a build would lose. Nothing is written.
    default: "false"
  diff:
    description: With true, fail if the built output is not current.
    default: "false"
  contracts:
    description: With true, run contract check. That runs the export commands in plugfest.yaml.
    default: "false"
  binary:
    description: The path of a plugfest to use. By default it is built from the action's own source, and cached.
    default: ""

# Inputs reach the shell only as environment variables, so none can become a command.
runs:
  using: composite
  steps:
    - name: Name the build
      id: source
      if: inputs.binary == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find go.mod go.sum cmd host internal -type f -exec cksum {} + | LC_ALL=C sort | git hash-object --stdin)
        echo "key=plugfest-$RUNNER_OS-$RUNNER_ARCH-$digest" >>"$GITHUB_OUTPUT"

    - name: Restore the binary
      id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/plugfest-bin
        key: ${{ steps.source.outputs.key }}

    - name: Install Go
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: |
        unset GOOS GOARCH # the job may be cross-compiling something else
        go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -ldflags='-s -w' -o "$RUNNER_TEMP/plugfest-bin/" ./cmd/plugfest

    # Saved now, since a cache that waits for the end of the job is lost when there are findings.
    - name: Save the binary
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/plugfest-bin
        key: ${{ steps.source.outputs.key }}

    - name: Check
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_VALIDATE: ${{ inputs.validate }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_DIFF: ${{ inputs.diff }}
        INPUT_CONTRACTS: ${{ inputs.contracts }}
        INPUT_BINARY: ${{ inputs.binary }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/check.sh"
