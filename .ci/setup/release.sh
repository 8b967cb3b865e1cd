# shellcheck shell=bash
# Installs what checks the release configuration, the hooks and the workflows.

conda_tool goreleaser goreleaser=2.11.2
conda_tool actionlint actionlint=1.7.12
conda_tool shellcheck shellcheck=0.11.0

# Not through conda_tool: its Python must not come first on PATH.
export PLUGFEST_TEST_PRE_COMMIT="$PLUGFEST_CACHE/conda/pre-commit-4.7.0/bin/pre-commit"
(conda_tool pre-commit pre-commit=4.7.0)
