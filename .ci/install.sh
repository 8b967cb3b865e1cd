# shellcheck shell=bash
# How the scripts in setup/ install things. Each function does nothing when its packages are there already.

# install_once INSTALLER FOLDER PACKAGE... fills the folder anew, unless it has just these packages.
install_once() {
  local installer="$1" dir="$2"
  shift 2
  [ "$(cat "$dir/installed" 2>/dev/null)" = "$*" ] && return
  rm -rf "$dir"
  $installer --prefix "$dir" "$@" </dev/null
  echo "$*" >"$dir/installed"
}

# conda_packages FOLDER PACKAGE=VERSION...
conda_packages() {
  install_once "micromamba create --yes --quiet --override-channels --channel conda-forge" "$@"
}

# conda_tool PACKAGE=VERSION installs a package by itself, and puts its programs first on PATH.
conda_tool() {
  local dir="$PLUGFEST_CACHE/conda/${1%%=*}"
  conda_packages "$dir" "$1"
  PATH="$dir/bin:$PATH"
}

# npm_packages FOLDER PACKAGE@VERSION...
npm_packages() {
  install_once "npm install --no-audit --no-fund --no-package-lock --loglevel error" "$@"
}

# debian_packages PACKAGE...
debian_packages() {
  dpkg --status "$@" >/dev/null 2>&1 && return
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
  [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install --yes --no-install-recommends "$@" >/dev/null
}
