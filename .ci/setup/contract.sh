# shellcheck shell=bash
# Installs what compiles and runs the Python and Rust that `plugfest contract gen` writes.

export PLUGFEST_TEST_BUILD_CACHE="$PLUGFEST_CACHE/contract/build"

conda_packages "$PLUGFEST_CACHE/conda/pydantic" python=3.11 pydantic=2.14.1 mypy=2.3.0
export PLUGFEST_TEST_PYDANTIC="$PLUGFEST_CACHE/conda/pydantic/bin/python"

# Debian ships crates as source folders, which cargo can use with no network.
debian_packages librust-serde-dev librust-serde-derive-dev librust-serde-json-dev
export PLUGFEST_TEST_CRATES=/usr/share/cargo/registry
