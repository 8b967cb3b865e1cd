# These jobs depend on the day, so a failure here says that the world moved, and blocks no pull request.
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

  clients:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    outputs:
      list: ${{ steps.pins.outputs.list }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - id: pins
        name: List the clients that can be run
        shell: bash
        run: |
          list="$(go run ./internal/dev/pins | jq -Rnc '[inputs | capture("(?<target>[^ ]+) (?<package>.+)@")]')"
          echo "list=$list" >>"$GITHUB_OUTPUT"

  newest-client:
    needs: clients
    name: newest ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(needs.clients.outputs.list) }}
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
      - name: Install ripgrep, which a client cannot download in the sandbox
        run: sudo apt-get update && sudo apt-get install --yes ripgrep
      - name: Let the sandbox make its namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Measure the facts again
        run: plugfest evidence --verify --target "$TARGET" --client "$TARGET=$RUNNER_TEMP/client/node_modules/.bin/$TARGET"
