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
        # Imports point down the table in docs/architecture.md.
        # Each upper layer may be imported only from above, so a new package starts below them all.
        cli:
          files:
            - "!$test"
            - "!**/cmd/**"
            - "!**/internal/dev/**"
          deny:
            - { pkg: github.com/plugfest/plugfest/internal/cli$, desc: &down "imports point down; see docs/architecture.md" }
        views:
          files:
            - "!$test"
            - "!**/cmd/**"
            - "!**/internal/dev/**"
            - "!**/internal/cli/**"
          deny:
            - { pkg: github.com/plugfest/plugfest/internal/lsp$, desc: *down }
            - { pkg: github.com/plugfest/plugfest/internal/report$, desc: *down }
        upper-commands:
          files:
            - "!$test"
            - "!**/cmd/**"
            - "!**/internal/dev/**"
            - "!**/internal/cli/**"
            - "!**/internal/report/**"
          deny:
            - { pkg: github.com/plugfest/plugfest/internal/bump$, desc: *down }
            - { pkg: github.com/plugfest/plugfest/internal/eval$, desc: *down }
            - { pkg: github.com/plugfest/plugfest/internal/evidence$, desc: *down }
            - { pkg: github.com/plugfest/plugfest/internal/explain$, desc: *down }
            - { pkg: github.com/plugfest/plugfest/internal/install$, desc: *down }
            - { pkg: github.com/plugfest/plugfest/internal/probe$, desc: *down }
            - { pkg: github.com/plugfest/plugfest/internal/scenario/suite$, desc: *down }
        lower-commands:
          files:
            - "!$test"
            - "!**/cmd/**"
            - "!**/internal/dev/**"
            - "!**/internal/cli/**"
            - "!**/internal/bump/**"
            - "!**/internal/eval/**"
            - "!**/internal/evidence/**"
            - "!**/internal/explain/**"
            - "!**/internal/install/**"
            - "!**/internal/lsp/**"
            - "!**/internal/probe/**"
            - "!**/internal/report/**"
            - "!**/internal/scenario/suite/**"
            - "!**/internal/target/targettest/**"
          deny:
            - { pkg: github.com/plugfest/plugfest/internal/build$, desc: *down }
            - { pkg: github.com/plugfest/plugfest/internal/inspect$, desc: *down }
            - { pkg: github.com/plugfest/plugfest/internal/validate$, desc: *down }
        # Each lower layer lists all of ours that it may import. A name covers the packages below it, unless it ends in $.
        # depguard misses a match if one name in a list starts with another.
        bottom:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/atomicfile/*.go"
            - "**/internal/client/sandbox/*.go"
            - "**/internal/client/stubmodel/*.go"
            - "**/internal/diag/*.go"
            - "**/internal/output/*.go"
            - "**/internal/parallel/*.go"
            - "**/internal/tree/ignore/*.go"
          allow:
            - github.com/plugfest/plugfest/internal/parallel
          deny: &ours
            - { pkg: github.com/plugfest/plugfest, desc: *down }
        syntax:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/syntax/*.go"
          allow:
            - github.com/plugfest/plugfest/internal/diag
          deny: *ours
        tree:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/build/updatecheck/*.go"
            - "**/internal/rule/*.go"
            - "**/internal/target/fact/*.go"
            - "**/internal/tree/*.go"
          allow:
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/syntax
            - github.com/plugfest/plugfest/internal/tree/ignore
          deny: *ours
        plugin:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/plugin/*.go"
            - "**/internal/build/watch/*.go"
          allow:
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/syntax
            - github.com/plugfest/plugfest/internal/tree
          deny: *ours
        client:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/client/*.go"
            - "**/internal/client/hooktrace/*.go"
          allow:
            - github.com/plugfest/plugfest/internal/client
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/plugin
            - github.com/plugfest/plugfest/internal/syntax
          deny: *ours
        target-kits:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/target/hook/**"
            - "**/internal/target/keys/**"
            - "**/internal/target/read/**"
            - "**/internal/target/write/**"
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
          files:
            - "!$test"
            - "!**/targettest/*.go"
            - "**/internal/target/**"
          allow:
            - github.com/plugfest/plugfest/internal/client
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/plugin
            - github.com/plugfest/plugfest/internal/rule
            - github.com/plugfest/plugfest/internal/syntax
            - github.com/plugfest/plugfest/internal/target
            - github.com/plugfest/plugfest/internal/tree
          deny: *ours
        discover:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/discover/*.go"
            - "**/internal/script/*.go"
            - "**/internal/build/inplace/*.go"
          allow:
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/output
            - github.com/plugfest/plugfest/internal/parallel
            - github.com/plugfest/plugfest/internal/plugin
            - github.com/plugfest/plugfest/internal/rule
            - github.com/plugfest/plugfest/internal/syntax
            - github.com/plugfest/plugfest/internal/target
            - github.com/plugfest/plugfest/internal/tree
          deny: *ours
        project:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/project/*.go"
            - "**/internal/project/scaffold/*.go"
            - "**/internal/project/pluginpack/**"
            - "**/internal/gate/*.go"
          allow:
            - github.com/plugfest/plugfest/internal/atomicfile
            - github.com/plugfest/plugfest/internal/contract/version
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/output
            - github.com/plugfest/plugfest/internal/project
            - github.com/plugfest/plugfest/internal/rule
            - github.com/plugfest/plugfest/internal/syntax
            - github.com/plugfest/plugfest/internal/tree
          deny: *ours
        contract:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/contract/**"
          allow:
            - github.com/plugfest/plugfest/internal/atomicfile
            - github.com/plugfest/plugfest/internal/contract
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/internal/syntax
          deny: *ours
        host:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/clowder/**"
            - "**/host/*.go"
            - "**/host/clowder/*.go"
          allow:
            - github.com/plugfest/plugfest/internal/clowder
            - github.com/plugfest/plugfest/internal/diag
            - github.com/plugfest/plugfest/host
            - github.com/plugfest/plugfest/internal/syntax
          deny: *ours
        no-target-by-name:
          list-mode: lax
          files:
            - "!$test"
            - "!**/internal/target/**"
            - "!**/internal/dev/**"
          allow:
            - github.com/plugfest/plugfest/internal/target/all
            - github.com/plugfest/plugfest/internal/target/fact
            - github.com/plugfest/plugfest/internal/target/hook
            - github.com/plugfest/plugfest/internal/target/keys
            - github.com/plugfest/plugfest/internal/target/portable
            - github.com/plugfest/plugfest/internal/target/read
            - github.com/plugfest/plugfest/internal/target/write
          deny:
            - { pkg: github.com/plugfest/plugfest/internal/target/, desc: go through target.Target }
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
