# shellcheck shell=bash
# Installs what lints Go, the workflows and the shell scripts.

conda_tool golangci-lint=2.12.2
conda_tool actionlint=1.7.12
conda_tool shellcheck=0.11.0
