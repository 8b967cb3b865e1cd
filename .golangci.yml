version: "2"

run:
  tests: true

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    gocognit:
      min-complexity: 30
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println)$
          msg: write to the stream that the command was given
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        parsers:
          files: ["!$test", "!**/internal/syntax/*.go"]
          deny:
            - { pkg: go.yaml.in/yaml, desc: only syntax imports parsers }
            - { pkg: mvdan.cc/sh, desc: only syntax imports parsers }
            - { pkg: github.com/yuin/goldmark, desc: only syntax imports parsers }
            - { pkg: github.com/pelletier/go-toml, desc: only syntax imports parsers }
        start-up:
          files: ["!$test"]
          deny:
            - { pkg: github.com/santhosh-tekuri/jsonschema, desc: it compiles metaschemas at start-up; tests only }
        cli-on-top:
          files: ["!$test", "!**/cmd/**"]
          deny:
            - { pkg: github.com/plugfest/plugfest/internal/cli$, desc: nothing but main imports cli }
        # Imports point down: each layer lists all of ours that it may import.
        bottom:
          list-mode: lax
          files: ["!$test", "**/internal/atomicfile/*.go", "**/internal/diag/*.go", "**/internal/tree/ignore/*.go", "**/internal/parallel/*.go", "**/internal/output/*.go", "**/internal/client/sandbox/*.go", "**/internal/client/stubmodel/*.go"]
          deny: &ours
            - { pkg: github.com/plugfest/plugfest, desc: "imports point down; see docs/architecture.md" }
        syntax:
          list-mode: lax
          files: ["!$test", "**/internal/syntax/*.go"]
          allow:
            - github.com/plugfest/plugfest/internal/diag
          deny: *ours
        tree:
          list-mode: lax
          files: ["!$test", "**/internal/tree/*.go", "**/internal/rule/*.go", "**/internal/target/fact/*.go", "**/internal/build/updatecheck/*.go"]
          allow:
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/tree/ignore
            - github.com/plugfest/plugfest/internal/syntax
          deny: *ours
        plugin:
          list-mode: lax
          files: ["!$test", "**/internal/plugin/*.go", "**/internal/build/watch/*.go"]
          allow:
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/syntax
            - github.com/plugfest/plugfest/internal/tree
          deny: *ours
        client:
          list-mode: lax
          files: ["!$test", "**/internal/client/*.go"]
          allow:
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/client/sandbox
            - github.com/plugfest/plugfest/internal/client/stubmodel
            - github.com/plugfest/plugfest/internal/syntax
          deny: *ours
        project:
          list-mode: lax
          files: ["!$test", "**/internal/project/*.go", "**/internal/project/scaffold/*.go", "**/internal/project/pluginpack/**"]
          allow:
            - github.com/plugfest/plugfest/internal/atomicfile
            - github.com/plugfest/plugfest/internal/contract/version
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/output
            - github.com/plugfest/plugfest/internal/project/pluginpack
            - github.com/plugfest/plugfest/internal/project
            - github.com/plugfest/plugfest/internal/syntax
            - github.com/plugfest/plugfest/internal/tree
          deny: *ours
        target-kits:
          list-mode: lax
          files: ["!$test", "**/internal/target/read/**", "**/internal/target/write/**"]
          allow:
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/plugin
            - github.com/plugfest/plugfest/internal/rule
            - github.com/plugfest/plugfest/internal/syntax
            - github.com/plugfest/plugfest/internal/target/hook
            - github.com/plugfest/plugfest/internal/target/keys
            - github.com/plugfest/plugfest/internal/target/read
            - github.com/plugfest/plugfest/internal/target/write
            - github.com/plugfest/plugfest/internal/tree
          deny: *ours
        targets:
          list-mode: lax
          files: ["!$test", "!**/targettest/*.go", "**/internal/target/*.go", "**/internal/target/**"]
          allow:
            - github.com/plugfest/plugfest/internal/client$
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/plugin
            - github.com/plugfest/plugfest/internal/rule
            - github.com/plugfest/plugfest/internal/client/sandbox
            - github.com/plugfest/plugfest/internal/client/stubmodel
            - github.com/plugfest/plugfest/internal/syntax
            - github.com/plugfest/plugfest/internal/target
            - github.com/plugfest/plugfest/internal/tree
          deny: *ours
        discover:
          list-mode: lax
          files: ["!$test", "**/internal/discover/*.go"]
          allow:
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/output
            - github.com/plugfest/plugfest/internal/parallel
            - github.com/plugfest/plugfest/internal/plugin
            - github.com/plugfest/plugfest/internal/rule
            - github.com/plugfest/plugfest/internal/syntax
            - github.com/plugfest/plugfest/internal/target$
            - github.com/plugfest/plugfest/internal/target/all
            - github.com/plugfest/plugfest/internal/target/portable
            - github.com/plugfest/plugfest/internal/target/read
            - github.com/plugfest/plugfest/internal/tree
          deny: *ours
        contract:
          list-mode: lax
          files: ["!$test", "**/internal/contract/**"]
          allow:
            - github.com/plugfest/plugfest/internal/atomicfile
            - github.com/plugfest/plugfest/internal/contract
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/syntax
          deny: *ours
        host:
          list-mode: lax
          files: ["!$test", "**/internal/clowder/**", "**/host/*.go", "**/host/clowder/*.go"]
          allow:
            - github.com/plugfest/plugfest/host
            - github.com/plugfest/plugfest/internal/clowder
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/syntax
          deny: *ours
        no-target-by-name:
          files: ["!$test", "!**/internal/target/**"]
          deny:
            - { pkg: github.com/plugfest/plugfest/internal/target/agentplugins, desc: go through target.Target }
            - { pkg: github.com/plugfest/plugfest/internal/target/antigravity, desc: go through target.Target }
            - { pkg: github.com/plugfest/plugfest/internal/target/claude, desc: go through target.Target }
            - { pkg: github.com/plugfest/plugfest/internal/target/codex, desc: go through target.Target }
            - { pkg: github.com/plugfest/plugfest/internal/target/copilot, desc: go through target.Target }
            - { pkg: github.com/plugfest/plugfest/internal/target/cursor, desc: go through target.Target }
            - { pkg: github.com/plugfest/plugfest/internal/target/gemini, desc: go through target.Target }
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [gocognit]
      - path: read_test\.go # the tables read better without a prefix on each row
        text: dot imports

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/plugfest/plugfest]
