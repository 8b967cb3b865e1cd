formatVersion: 1
name: acme
version: 1.2.0
metadata:
  description: Tools for releases.
  author: {name: Acme, email: plugins@example.com}
  repository: https://example.com/acme/plugins
layout: repository
outDir: built
partials: partials
exclude: [tests/]
updateCheck: true
plugins:
  release:
    source: [shared/release, {.mcp.json: servers/release.json}]
    include: [skills, static, "bin/**"]
targets:
  claude:
  codex:
    format: legacy
    entry: {category: Productivity}
    updateCheck: false
    repositoryFiles: repositories/codex
    ignoredDiffPaths: [CHANGELOG.md]
    plugins:
      release: {overrides: overrides/codex, manifest: {interface: {displayName: Release}}}
  agent-plugins:
    clients: {codex: {}, copilot: {manifest: {name: acme}}}
clients:
  claude: {path: tools/claude, version: 2.1.358}
validate:
  profile: publish
  baseline: baseline.json
  listingBudget: 4000
  rules: {some-rule: off}
  paths:
    - match: vendor/**
      rules: {some-rule: note}
evidence:
  maxAgeDays: 30
