# shellcheck shell=bash
# Installs what type-checks the example plugin's JavaScript.

export PLUGFEST_TEST_NODE_TYPES="$PLUGFEST_CACHE/node-types"
npm_tool "$PLUGFEST_TEST_NODE_TYPES" typescript@5.9.3 @types/node@20.19.43
