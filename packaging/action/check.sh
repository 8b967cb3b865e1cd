#!/usr/bin/env bash
# The last step of action.yml: puts plugfest on PATH and turns the inputs into
# its commands. macOS runs this with bash 3.2.
set -euo pipefail

# refuse never repeats an input, since a line of it could be a workflow command.
refuse() {
  echo "::error title=plugfest::$1"
  exit 2
}

[[ $INPUT_STRICT =~ ^(true|false)$ ]] || refuse "the input strict must be true or false"
[[ $INPUT_VALIDATE =~ ^(true|false)$ ]] || refuse "the input validate must be true or false"
[[ $INPUT_BUILD =~ ^(true|false)$ ]] || refuse "the input build must be true or false"
[[ $INPUT_DIFF =~ ^(true|false)$ ]] || refuse "the input diff must be true or false"
[[ $INPUT_CONTRACTS =~ ^(true|false)$ ]] || refuse "the input contracts must be true or false"
[[ $INPUT_BINARY$INPUT_TARGET$INPUT_PROFILE$INPUT_BASELINE != *[$'\r\n']* ]] || refuse "only the input path may have several lines"

folder="$RUNNER_TEMP/plugfest-bin"
if [ -n "$INPUT_BINARY" ]; then
  [[ -f $INPUT_BINARY && -x $INPUT_BINARY ]] || refuse "the input binary is not a program"
  # Its own folder may hold other programs, which must not come first on PATH.
  folder=$(mktemp -d "$RUNNER_TEMP/plugfest.XXXXXX")
  [[ $INPUT_BINARY == /* || $INPUT_BINARY == ?:* ]] || INPUT_BINARY="$PWD/$INPUT_BINARY"
  [[ $INPUT_BINARY == *.exe ]] && name=plugfest.exe || name=plugfest
  ln -s "$INPUT_BINARY" "$folder/$name"
fi
echo "$folder" >>"$GITHUB_PATH"

paths=()
while IFS= read -r path; do
  [ -z "$path" ] || paths+=("$path")
done <<<"${INPUT_PATH//$'\r'/}"
[ ${#paths[@]} -gt 0 ] || paths=(.)

# Every check runs, and the worst exit code is the step's.
worst=0
check() {
  local code=0
  "$folder/plugfest" "$@" || code=$?
  [ "$code" -le "$worst" ] || worst=$code
}

report=(--format=github "--strict=$INPUT_STRICT")
target=${INPUT_TARGET:+--target=${INPUT_TARGET// /}}
baseline=${INPUT_BASELINE:+--baseline=$INPUT_BASELINE}

if [ "$INPUT_VALIDATE" = true ]; then
  check validate "${report[@]}" ${target:+"$target"} ${INPUT_PROFILE:+"--profile=$INPUT_PROFILE"} ${baseline:+"$baseline"} -- "${paths[@]}"
fi
for path in "${paths[@]}"; do
  if [ "$INPUT_BUILD" = true ]; then
    check build --dry-run "${report[@]}" ${target:+"$target"} ${baseline:+"$baseline"} -- "$path"
  fi
  if [ "$INPUT_DIFF" = true ]; then
    # A patch quotes the repository's text, and a line of that could be a workflow command.
    token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
    echo "::stop-commands::$token"
    check diff ${target:+"$target"} ${baseline:+"$baseline"} -- "$path"
    echo "::$token::"
  fi
  if [ "$INPUT_CONTRACTS" = true ]; then
    check contract check "${report[@]}" -- "$path"
  fi
done
exit "$worst"
