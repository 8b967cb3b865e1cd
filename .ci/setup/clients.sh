# shellcheck shell=bash
# Installs the real clients, at the versions that the targets were measured
# with. Tests find them through testenv.Client, and never on PATH.

pins="$(go run ./internal/dev/pins)"
while read -r client package; do
  PATH="${pinned_node:?}/bin:$PATH" npm_packages "$PLUGFEST_CACHE/clients/$client" "$package"
  # A client that is a script would otherwise run on the Node.js that its hooks get, which may be too old for it.
  program="$PLUGFEST_CACHE/clients/$client/node_modules/.bin/$client"
  if [ "$(head --bytes=19 "$program" | tr -d '\0')" = '#!/usr/bin/env node' ]; then
    sed --in-place --follow-symlinks "1c#!$pinned_node/bin/node" "$program"
  fi
done <<<"$pins"

# OpenCode's skill tool needs ripgrep, and offline it cannot download its own. The benchmarks measure against it too.
conda_tool ripgrep=15.2.0
