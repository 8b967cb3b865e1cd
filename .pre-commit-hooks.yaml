# Each hook checks the whole repository on every commit: a finding in one file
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

- id: plugfest-build
  name: plugfest build
  description: Report what a build would lose, and write nothing. Builds plugfest with Go.
  language: golang
  entry: plugfest build --dry-run
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: 3.0.0

- id: plugfest-build-system
  name: plugfest build
  description: Report what a build would lose, and write nothing. Uses the plugfest on PATH.
  language: system
  entry: plugfest build --dry-run
  pass_filenames: false
  always_run: true

- id: plugfest-diff
  name: plugfest diff
  description: Fail if the built output is not current. Builds plugfest with Go.
  language: golang
  entry: plugfest diff
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: 3.0.0

- id: plugfest-diff-system
  name: plugfest diff
  description: Fail if the built output is not current. Uses the plugfest on PATH.
  language: system
  entry: plugfest diff
  pass_filenames: false
  always_run: true

- id: plugfest-contract-check
  name: plugfest contract check
  description: Fail if a contract's version is lower than its changes earn. Builds plugfest with Go.
  language: golang
  entry: plugfest contract check
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: 3.0.0

- id: plugfest-contract-check-system
  name: plugfest contract check
  description: Fail if a contract's version is lower than its changes earn. Uses the plugfest on PATH.
  language: system
  entry: plugfest contract check
  pass_filenames: false
  always_run: true
