# shellcheck shell=bash
# Installs the four real clients, at the versions that the targets were measured
# with. Tests find them through testenv.Client, and never on PATH.

npm_tool "$PLUGFEST_CACHE/clients/claude" @anthropic-ai/claude-code@2.1.358
npm_tool "$PLUGFEST_CACHE/clients/codex" @openai/codex@0.177.3
npm_tool "$PLUGFEST_CACHE/clients/copilot" @github/copilot@1.0.102
npm_tool "$PLUGFEST_CACHE/clients/gemini" @google/gemini-cli@0.72.0
