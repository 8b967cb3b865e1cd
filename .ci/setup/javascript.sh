# shellcheck shell=bash
# Installs what lints and type-checks JavaScript, and compiles the TypeScript that `plugfest contract gen` writes.

# The types are Node 20's, so that what we ship uses nothing newer.
npm_packages "$PLUGFEST_CACHE/javascript" @biomejs/biome@2.6.11 typescript@5.9.3 @types/node@20.19.43
export PLUGFEST_TEST_TSC="$PLUGFEST_CACHE/javascript/node_modules/.bin/tsc"
PATH="$PLUGFEST_CACHE/javascript/node_modules/.bin:$PATH"
