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
        diag-at-the-bottom:
          files: ["**/internal/diag/*.go"]
          deny:
            - { pkg: github.com/plugfest/plugfest, desc: diag imports nothing of ours }
        hosts-know-no-targets:
          files: ["**/internal/contract/**", "**/internal/clowder/**", "**/host/*.go"]
          deny:
            - { pkg: github.com/plugfest/plugfest/internal/target, desc: contracts and hosts know nothing of targets }
            - { pkg: github.com/plugfest/plugfest/internal/plugin, desc: contracts and hosts know nothing of targets }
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
