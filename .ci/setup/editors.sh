# shellcheck shell=bash
# Installs the editor that the language server is tested in, and what checks and packs the VS Code extension.

conda_packages "$PLUGFEST_CACHE/conda/nvim" nvim=0.12.2
export PLUGFEST_TEST_NVIM="$PLUGFEST_CACHE/conda/nvim/bin/nvim"

export PLUGFEST_TEST_VSCODE_TOOLS="$PLUGFEST_CACHE/vscode"
vscode_pins="$(node -p 'Object.entries(require("./packaging/vscode/package.json").devDependencies).map((pin) => pin.join("@")).join(" ")')"
read -ra vscode_packages <<<"$vscode_pins"
npm_packages "$PLUGFEST_TEST_VSCODE_TOOLS" "${vscode_packages[@]}"
