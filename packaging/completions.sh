#!/bin/sh
# Writes completions/ for the release archives, each file named as its shell expects.
set -eu
cd "$(dirname "$0")/.."

rm -rf completions
mkdir completions
for pair in bash:plugfest.bash zsh:_plugfest fish:plugfest.fish powershell:plugfest.ps1; do
  go run ./cmd/plugfest completion "${pair%:*}" >"completions/${pair#*:}"
done
