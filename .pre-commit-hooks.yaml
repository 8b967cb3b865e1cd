# Both hooks check the whole repository on every commit: a finding in one file
# is often caused by deleting or renaming another.
- id: plugfest-validate
  name: plugfest validate
  description: Find what agent clients would drop or break. Builds plugfest with Go.
  language: golang
  entry: plugfest validate
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: 3.0.0

- id: plugfest-validate-system
  name: plugfest validate
  description: Find what agent clients would drop or break. Uses the plugfest on PATH.
  language: system
  entry: plugfest validate
  pass_filenames: false
  always_run: true
