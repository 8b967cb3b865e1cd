# shellcheck shell=bash
# Installs the browser in which the page of `plugfest report` is tested, and what drives it.

export PLUGFEST_TEST_PLAYWRIGHT="$PLUGFEST_CACHE/browser"
npm_packages "$PLUGFEST_TEST_PLAYWRIGHT" playwright-core@1.64.1

command -v chromium >/dev/null || debian_packages chromium fonts-liberation
