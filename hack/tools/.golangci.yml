version: "2"

linters:
  default: standard
  enable: [errorlint, gocritic, misspell, revive, unparam]
  settings:
    staticcheck:
      checks:
        # golangci-lint's default.
        - all
        - -ST1000
        - -ST1003
        - -ST1016
        - -ST1020
        - -ST1021
        - -ST1022
        # These need facts about every dependency, and working those out for ASO takes over a minute.
        - -S1011
        - -SA4017
        - -SA4018
        - -SA4023
        - -SA5012

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
