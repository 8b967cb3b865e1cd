# shellcheck shell=bash
# Installs the real clients, at the versions that the targets were measured
# with. Tests find them through testenv.Client, and never on PATH.

pins="$(go run ./internal/dev/pins)"
while read -r client package; do
  npm_packages "$PLUGFEST_CACHE/clients/$client" "$package"
done <<<"$pins"

# OpenCode's skill tool needs ripgrep, and offline it cannot download its own. The benchmarks measure against it too.
conda_tool ripgrep=15.2.0
