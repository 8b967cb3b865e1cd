# shellcheck shell=bash
# The toolchains that compile and run what `plugfest contract gen` writes.
# Sourced by .ci/run. Each folder is named for its versions, so a new pin installs afresh.

contract_cache=${PLUGFEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/plugfest-ci}/contract
mkdir -p "$contract_cache"

contract_node=$contract_cache/typescript-5.9.3
if [ ! -e "$contract_node/.done" ]; then
  npm install --prefix "$contract_node" --no-audit --no-fund --no-package-lock --ignore-scripts --silent typescript@5.9.3
  touch "$contract_node/.done"
fi

contract_python=$contract_cache/pydantic-2.14.1-mypy-2.3.0
if [ ! -e "$contract_python/.done" ]; then
  rm -rf "$contract_python"
  micromamba create --yes --quiet --prefix "$contract_python" --override-channels --channel conda-forge python=3.11 pydantic=2.14.1 mypy=2.3.0
  touch "$contract_python/.done"
fi

# Debian ships crates as source folders that cargo can use with no network.
if ! dpkg -s librust-serde-dev librust-serde-derive-dev librust-serde-json-dev >/dev/null 2>&1; then
  contract_sudo=()
  [ "$(id -u)" = 0 ] || contract_sudo=(sudo)
  "${contract_sudo[@]}" apt-get -qq update
  "${contract_sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 install --yes --no-install-recommends \
    librust-serde-dev librust-serde-derive-dev librust-serde-json-dev >/dev/null
fi

export PLUGFEST_TEST_TSC=$contract_node/node_modules/.bin/tsc
export PLUGFEST_TEST_PYDANTIC=$contract_python/bin/python
export PLUGFEST_TEST_CRATES=/usr/share/cargo/registry
export PLUGFEST_TEST_BUILD_CACHE=$contract_cache/build
