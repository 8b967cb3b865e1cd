# shellcheck shell=bash
# Installs the four real clients, at the versions that the targets were measured
# with. Tests find them through testenv.Client, and never on PATH.

install_client() { # name package@version
  local dir="$PLUGFEST_CACHE/clients/$1"
  [ "$(cat "$dir/installed" 2>/dev/null)" = "$2" ] && return
  rm -rf "$dir"
  mkdir -p "$dir"
  npm install --prefix "$dir" --no-audit --no-fund --no-package-lock --loglevel error "$2"
  echo "$2" >"$dir/installed"
}

if ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; then
  conda_tool node nodejs=22
fi

install_client claude @anthropic-ai/claude-code@2.1.358
install_client codex @openai/codex@0.177.3
install_client copilot @github/copilot@1.0.102
install_client gemini @google/gemini-cli@0.72.0
