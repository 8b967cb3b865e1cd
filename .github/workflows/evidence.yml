# Both jobs depend on the day, so a failure here says that the world moved, and blocks no pull request.
name: Evidence

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  dates:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./
        with:
          validate: false
      - run: plugfest evidence --check

  newest-client:
    name: newest ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: claude, package: "@anthropic-ai/claude-code" }
          - { target: codex, package: "@openai/codex" }
          - { target: copilot, package: "@github/copilot" }
          - { target: gemini, package: "@google/gemini-cli" }
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      TARGET: ${{ matrix.target }}
      PACKAGE: ${{ matrix.package }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./
        with:
          validate: false
      - uses: actions/setup-node@v6
        with:
          node-version: lts/*
      - name: Install the client
        run: npm install --prefix "$RUNNER_TEMP/client" --no-audit --no-fund "$PACKAGE@latest"
      - name: Let the sandbox make its namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Measure the facts again
        run: plugfest evidence --verify --target "$TARGET" --client "$TARGET=$RUNNER_TEMP/client/node_modules/.bin/$TARGET"
