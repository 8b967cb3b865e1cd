# shellcheck shell=bash
# Installs what checks the release configuration and the pre-commit hooks.

conda_tool goreleaser=2.11.2

# Not through conda_tool: its Python must not come first on PATH.
conda_packages "$PLUGFEST_CACHE/conda/pre-commit" pre-commit=4.7.0
export PLUGFEST_TEST_PRE_COMMIT="$PLUGFEST_CACHE/conda/pre-commit/bin/pre-commit"
