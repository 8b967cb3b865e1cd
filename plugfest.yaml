# Each JSON report is a wire contract. After changing one, raise its version as
# `go run ./cmd/plugfest contract check` asks, then run that again with --update.
contracts:
  build: {schema: schemas/reports/build.schema.json, export: go run ./internal/contract/reportschema build.Report}
  contract-check: {schema: schemas/reports/contract-check.schema.json, export: go run ./internal/contract/reportschema contract/check.Report}
  contract-decode: {schema: schemas/reports/contract-decode.schema.json, export: go run ./internal/contract/reportschema contract/decode.Report}
  contract-diff: {schema: schemas/reports/contract-diff.schema.json, export: go run ./internal/contract/reportschema contract/diff.Report}
  contract-gen: {schema: schemas/reports/contract-gen.schema.json, export: go run ./internal/contract/reportschema contract/gen.Report}
  diff: {schema: schemas/reports/diff.schema.json, export: go run ./internal/contract/reportschema build.DiffReport}
  eval: {schema: schemas/reports/eval.schema.json, export: go run ./internal/contract/reportschema eval.Report}
  explain: {schema: schemas/reports/explain.schema.json, export: go run ./internal/contract/reportschema explain.Report}
  evidence: {schema: schemas/reports/evidence.schema.json, export: go run ./internal/contract/reportschema evidence.Report}
  host-conform: {schema: schemas/reports/host-conform.schema.json, export: go run ./internal/contract/reportschema clowder/conform.Report}
  import: {schema: schemas/reports/import.schema.json, export: go run ./internal/contract/reportschema cli.importReport}
  init: {schema: schemas/reports/init.schema.json, export: go run ./internal/contract/reportschema cli.initReport}
  inspect: {schema: schemas/reports/inspect.schema.json, export: go run ./internal/contract/reportschema inspect.Report}
  install-info: {schema: schemas/reports/install-info.schema.json, export: go run ./internal/contract/reportschema build.InstallReport}
  pack: {schema: schemas/reports/pack.schema.json, export: go run ./internal/contract/reportschema build.PackReport}
  probe: {schema: schemas/reports/probe.schema.json, export: go run ./internal/contract/reportschema probe.Report}
  report: {schema: schemas/reports/report.schema.json, export: go run ./internal/contract/reportschema report.Report}
  test: {schema: schemas/reports/test.schema.json, export: go run ./internal/contract/reportschema scenario/suite.Report}
  validate: {schema: schemas/reports/validate.schema.json, export: go run ./internal/contract/reportschema validate.Report}
