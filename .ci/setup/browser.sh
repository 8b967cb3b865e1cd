# shellcheck shell=bash
# Installs the browser in which the page of `plugfest report` is tested, and what drives it.

export PLUGFEST_TEST_PLAYWRIGHT="$PLUGFEST_CACHE/browser"
npm_tool "$PLUGFEST_TEST_PLAYWRIGHT" playwright-core@1.64.1

if ! command -v chromium >/dev/null; then
  browser_apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
  [ "$(id -u)" = 0 ] || browser_apt=(sudo "${browser_apt[@]}")
  "${browser_apt[@]}" update
  "${browser_apt[@]}" install --yes --no-install-recommends chromium fonts-liberation >/dev/null
fi
