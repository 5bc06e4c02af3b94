version: 2
project_name: mcpsw
builds:
  - main: ./cmd/mcpsw
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
archives:
  - files: [README.md, CHANGELOG.md, docs/*, examples/**/*]
    format_overrides:
      - goos: windows
        formats: [zip]
checksum:
  name_template: checksums.txt
snapshot:
  version_template: "{{ .Env.MCPSW_VERSION }}"
release:
  disable: true
changelog:
  disable: true
