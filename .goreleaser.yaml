# Two builds of one commit with one Go version give the same bytes: nothing here
# takes the time, the user or the folder of the build.
version: 2
project_name: plugfest

before:
  hooks:
    - sh packaging/completions.sh

builds:
  - main: ./cmd/plugfest
    env: [CGO_ENABLED=0]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    flags: [-trimpath, -buildvcs=false]
    ldflags: ["-s -w -X github.com/plugfest/plugfest/internal/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    builds_info: { owner: root, group: root, mode: 0755, mtime: "{{ .CommitDate }}" }
    files:
      - src: LICENSE
        info: &plain { owner: root, group: root, mode: 0644, mtime: "{{ .CommitDate }}" }
      - { src: README*, info: *plain }
      - { src: docs/*, info: *plain }
      - { src: completions/*, info: *plain }

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ incpatch .Version }}-snapshot.g{{ .ShortCommit }}"

# A release is the files in dist/. Nothing is uploaded.
changelog:
  disable: true
release:
  disable: true
