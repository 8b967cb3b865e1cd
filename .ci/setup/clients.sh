# shellcheck shell=bash
# Installs the real clients, at the versions that the targets were measured
# with. Tests find them through testenv.Client, and never on PATH.

pins="$(go run ./internal/dev/pins)"
while read -r client package; do
  npm_tool "$PLUGFEST_CACHE/clients/$client" "$package" </dev/null
done <<<"$pins"
