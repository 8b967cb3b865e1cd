# shellcheck shell=bash
# Installs what compiles and runs the code that `plugfest contract gen` writes.

contract_cache="$PLUGFEST_CACHE/contract"
export PLUGFEST_TEST_TSC="$contract_cache/typescript/node_modules/.bin/tsc"
export PLUGFEST_TEST_PYDANTIC="$contract_cache/pydantic-2.14.1-mypy-2.3.0/bin/python"
export PLUGFEST_TEST_CRATES=/usr/share/cargo/registry
export PLUGFEST_TEST_BUILD_CACHE="$contract_cache/build"

npm_tool "$contract_cache/typescript" typescript@5.9.3

contract_python="${PLUGFEST_TEST_PYDANTIC%/bin/python}"
if [ ! -e "$contract_python/.done" ]; then
  rm -rf "$contract_python"
  micromamba create --yes --quiet --prefix "$contract_python" --override-channels --channel conda-forge python=3.11 pydantic=2.14.1 mypy=2.3.0
  touch "$contract_python/.done"
fi

command -v cargo >/dev/null || PATH="$PATH:$HOME/.cargo/bin"
# Debian ships crates as source folders, which cargo can use with no network.
contract_crates=(librust-serde-dev librust-serde-derive-dev librust-serde-json-dev)
if ! dpkg -s "${contract_crates[@]}" >/dev/null 2>&1; then
  contract_apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
  [ "$(id -u)" = 0 ] || contract_apt=(sudo "${contract_apt[@]}")
  "${contract_apt[@]}" update
  "${contract_apt[@]}" install --yes --no-install-recommends "${contract_crates[@]}" >/dev/null
fi
