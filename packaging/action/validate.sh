#!/usr/bin/env bash
# The last step of action.yml: puts plugfest on PATH and turns the inputs into
# its arguments. macOS runs this with bash 3.2.
set -euo pipefail

# refuse never repeats an input, since a line of it could be a workflow command.
refuse() {
  echo "::error title=plugfest::$1"
  exit 2
}

[[ $INPUT_STRICT =~ ^(true|false)$ ]] || refuse "the input strict must be true or false"
[[ $INPUT_VALIDATE =~ ^(true|false)$ ]] || refuse "the input validate must be true or false"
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
[ "$INPUT_VALIDATE" = true ] || exit 0

args=(validate --format=github "--strict=$INPUT_STRICT")
[ -z "$INPUT_TARGET" ] || args+=("--target=${INPUT_TARGET// /}")
[ -z "$INPUT_PROFILE" ] || args+=("--profile=$INPUT_PROFILE")
[ -z "$INPUT_BASELINE" ] || args+=("--baseline=$INPUT_BASELINE")
args+=(--)
while IFS= read -r path; do
  [ -z "$path" ] || args+=("$path")
done <<<"${INPUT_PATH//$'\r'/}"
exec "$folder/plugfest" "${args[@]}"
