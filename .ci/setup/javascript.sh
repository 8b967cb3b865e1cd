# shellcheck shell=bash
# Installs what lints and formats the hook bridge and the editor extension.

npm_tool "$PLUGFEST_CACHE/biome" @biomejs/biome@2.6.11
PATH="$PATH:$PLUGFEST_CACHE/biome/node_modules/.bin"
