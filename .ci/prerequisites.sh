# shellcheck shell=bash
# Names everything that .ci/run needs and cannot install, before any time is spent.

# Go's and Rust's installers put them here, and leave PATH to the user.
PATH="$PATH:/usr/local/go/bin:$HOME/.cargo/bin"

missing=()

# need PROGRAM PURPOSE
need() {
  command -v "$1" >/dev/null || missing+=("$1, $2")
}

need go "in the version that go.mod names"
need git "which plugfest asks what is ignored"
need micromamba "to install the pinned tools from conda-forge"
need apt-get "to install Chromium and Rust's serde; the checks run on Debian and Ubuntu"
need gcc "for Go's race detector and as Rust's linker"
need cargo "to compile the Rust that 'plugfest contract gen' writes"
need python3 "to run the tests' plugins that are written in Python"
[ "$(id -u)" = 0 ] || need sudo "to run apt-get"

if [ ${#missing[@]} -gt 0 ]; then
  echo ".ci/run needs these programs on PATH, and cannot install them:" >&2
  printf '  %s\n' "${missing[@]}" >&2
  exit 1
fi
