# yaml-language-server: $schema=../../../schemas/scenarios.schema.json
formatVersion: 1

scenarios:
  - name: the guard refuses what destroys work
    files: {build/app.txt: built}
    steps:
      - shell: git push --force origin main
        expect: {blocked: true, told: rewrites published history}
      - shell: rm -rf build
        expect: {blocked: true, told: deletes a whole folder}
      - shell: echo v1.2.0 > VERSION
        expect: {blocked: false}
    expect:
      files: {build/app.txt: built, VERSION: "v1.2.0\n"}

  - name: notes are written with the skill and the server
    prompt: Write the release notes
    files: {CHANGELOG.md: "# Changelog\n\n## Unreleased\n"}
    steps:
      - skill: write-release-notes
        expect: {told: Find the range}
      - mcp:
          server: changelog
          tool: group_commits
          args: {subjects: ["fix: a crash", "feat(ui): dark mode"]}
        expect: {told: ["Version bump: minor", dark mode]}
      - read: CHANGELOG.md
        expect: {told: "## Unreleased"}
      - edit: {path: CHANGELOG.md, old: Unreleased, new: 1.2.0}
    expect:
      files: {CHANGELOG.md: "# Changelog\n\n## 1.2.0\n"}

  - name: the reviewer reads, and cannot write
    files: {NOTES.md: Adds dark mode.}
    steps:
      - agent:
          name: notes-reviewer
          steps:
            - read: NOTES.md
              expect: {told: Adds dark mode.}
            - write: {path: REVIEW.md, content: Fine.}
              expect: {blocked: true}
    expect:
      files: {REVIEW.md: false}
