version: "2"

linters:
  default: none
  enable:
    - errcheck
    - errorlint
    - gocritic
    - govet
    - ineffassign
    - misspell
    - revive
    - staticcheck
    - unparam
    - unused
  exclusions:
    rules:
      # Gomega's matchers are made to be read without a qualifier.
      - path: _test\.go
        linters: [revive]
        source: '\. "github.com/onsi/gomega"'
      # Within the module a name can explain itself.
      - path: (^|/)internal/|owner_accessors
        linters: [revive]
        text: "^exported: exported .* should have comment"

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
