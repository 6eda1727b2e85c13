SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help

CONTROLLER_GEN := bin/controller-gen
LINT_VERSION := 2.12.2
LINT_HOME := bin/golangci-lint-$(LINT_VERSION)
GOLANGCI_LINT := $(LINT_HOME)/bin/golangci-lint
HELM_VERSION := 4.2.0
HELM := bin/helm-$(HELM_VERSION)/bin/helm
GENERATED := api internal/kinds internal/cli/capi/schemas config/crd/bases config/webhook/manifests.yaml config/rbac/role.yaml docs/api.md
MODULES := . hack/tools hack/install/certmanager test/gitops
# The tests of test/e2e that take turns on a stack of their own, and that of the release.
SERIAL_TESTS := ^TestAlone$$|^TestClusterctlInstalls|^TestManual$$
NEED_STACK := /(test/e2e|hack/stack|hack/install)$$
STACKLESS = $$(go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' ./... | grep -Ev '$(NEED_STACK)')
# Extra arguments for `go test`, such as TESTFLAGS='-run TestPause -v'.
TESTFLAGS ?=
# The release to make, and the name of its image.
VERSION ?= v0.1.0
IMAGE ?= ghcr.io/clusterapiprovideraso/cluster-api-provider-aso
# Limits a release to some platforms, such as PLATFORMS=linux/amd64,darwin/arm64.
PLATFORMS ?=
# Arguments for the benchmark, such as BENCHFLAGS='--clusters=5 --runs=1'. --help lists them.
BENCHFLAGS ?=

# Compiling Kubernetes and ASO is most of a first run. Less garbage collection shortens it.
export GOGC ?= 400
# It also helps to leave out debug data, and inlining in large packages that run little. A release keeps its inlining.
NOT_INLINED := github.com/Azure github.com/google cel.dev k8s.io/api k8s.io/apiserver k8s.io/client-go
ifeq ($(findstring -dwarf=false,$(GOFLAGS)),)
export GOFLAGS := $(shell go env GOFLAGS) -gcflags=all=-dwarf=false $(NOT_INLINED:%='-gcflags=%/...=-dwarf=false -l')
endif

.PHONY: help
help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

.PHONY: demo
demo: ## Take a cluster through its life on the local stack; DEMO=aks takes an AKS cluster
	@echo "Building the demo. The first run compiles Cluster API and ASO, which takes several minutes."
	@go build -o bin/local ./hack/local
	@exec bin/local demo "$(DEMO)"

.PHONY: up
up: ## Run the local stack until Ctrl-C, and print its kubeconfig
	@echo "Building the local stack. The first run compiles Cluster API and ASO, which takes several minutes."
	@go build -o bin/local ./hack/local
	@exec bin/local up

.PHONY: selftest
selftest: ## Check the assumptions about Azure in your subscription, or without AZURE_* variables on the simulator
	@go build -o bin/local ./hack/local
	@exec bin/local selftest

.PHONY: build
build: ## Build the commands in cmd/ into bin/
	go build -o bin/ ./cmd/...

# Linking takes twice as long as the tests. With -o the binaries are kept, and linked again only when they change.
.PHONY: test-fast
test-fast: ## Run the tests that need no stack, with the race detector and fewer seeds
	GORACE=atexit_sleep_ms=0 go test -race -short -vet=off -ldflags=-s -o bin/test-fast/ $(STACKLESS) $(TESTFLAGS)

# -count=1 because the test cache cannot see that the manager's binary has changed. `make vet` has all of vet's checks.
GO_TEST := go test -count=1 -vet=off -ldflags=-s -timeout 45m

.PHONY: test
test: ## Run all but the serial tests; ASO=full uses the released ASO controller
	$(GO_TEST) -o bin/test/ -skip '$(SERIAL_TESTS)' ./test/e2e $(STACKLESS) $(TESTFLAGS)

.PHONY: test-serial
test-serial: ## Run the tests that need a stack to themselves: upgrade, takeover, move, chaos, and those of the tools
	($(GO_TEST) ./hack/stack $(TESTFLAGS) && cd test/gitops && $(GO_TEST) . $(TESTFLAGS)) & $(GO_TEST) -run '$(SERIAL_TESTS)' ./test/e2e $(TESTFLAGS) || failed=1; wait $$! && [[ -z $${failed:-} ]]

.PHONY: install-test
install-test: $(HELM) ## Install, upgrade and uninstall on a cluster with a real kubelet; needs root and containerd
	PATH="$(CURDIR)/$(<D):$$PATH" $(GO_TEST) -timeout 2h -failfast -v ./hack/install -install $(TESTFLAGS)

.PHONY: parity
parity: ## Compare what reaches Azure with what CAPZ sent, for each case in CASES=<folder>
	CAPASO_PARITY_CASES="$(abspath $(CASES))" go test -count=1 -timeout 60m -v -run '^TestParity$$' ./test/e2e $(TESTFLAGS)

.PHONY: chaos
chaos: ## Edit clusters at random while processes die and Azure fails; SEED=1 FAULTS=200
	CHAOS_RACE=1 CHAOS_SEED="$(or $(SEED),1)" CHAOS_FAULTS="$(or $(FAULTS),200)" go test -count=1 -timeout 90m -v -run '^TestAlone$$/^Chaos$$' ./test/e2e

.PHONY: bench
bench: ## Time the provider on the local stack, beside a bare loop over ASO
	@go build -o bin/bench ./hack/bench
	@exec bin/bench $(BENCHFLAGS)

.PHONY: vet
vet: ## Run go vet
	for module in $(MODULES); do go -C $$module vet ./...; done

# The linter's cache holds paths: findings from another checkout would escape this one's exclusions.
.PHONY: lint
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache
lint: $(GOLANGCI_LINT) ## Run golangci-lint
	for module in $(MODULES); do (cd $$module && GOGC=200 "$(CURDIR)/$(GOLANGCI_LINT)" run ./...); done

.PHONY: generate
generate: $(CONTROLLER_GEN) ## Regenerate deep-copy code, CRDs, webhook manifests, RBAC and the API reference
	$(CONTROLLER_GEN) object crd:crdVersions=v1 paths=./api/... output:crd:dir=config/crd/bases
	go run ./hack/markers internal/kinds/zz_generated.markers.go
	$(CONTROLLER_GEN) webhook paths=./internal/... output:webhook:dir=config/webhook
	$(CONTROLLER_GEN) rbac:roleName=manager-role paths=./controllers/... paths=./cmd/manager/... paths=./internal/... output:rbac:dir=config/rbac
	go run ./hack/apidocs > docs/api.md
	go run ./hack/capischemas internal/cli/capi/schemas

.PHONY: verify
verify: ## Fail if generating changes a file
	@sums() { find $(GENERATED) -type f -exec cksum {} + | sort -k 3; }; \
	before=$$(sums); $(MAKE) --no-print-directory generate; \
	diff <(echo "$$before") <(sums) || { echo "The files above were stale, and are now regenerated: commit them."; exit 1; }

.PHONY: release
release: release-manifests release-image release-cli ## Write all that a release consists of into dist/

.PHONY: release-manifests
release-manifests: ## Write the components, flavors and metadata, as a local repository for clusterctl
	go run ./hack/release -version "$(VERSION)" -image "$(IMAGE)" manifests

.PHONY: release-image
release-image: ## Write the manager's image for amd64 and arm64, as an OCI archive
	go run ./hack/release -version "$(VERSION)" -platforms "$(PLATFORMS)" image

.PHONY: release-cli
release-cli: ## Write capaso for Linux, macOS and Windows, with checksums
	go run ./hack/release -version "$(VERSION)" -platforms "$(PLATFORMS)" cli

.PHONY: goflags
goflags: ## Print the GOFLAGS with which a plain go command shares make's build cache
	@printenv GOFLAGS

.PHONY: clean
clean: ## Remove binaries and the local stack's files
	rm -rf bin dist .stack

$(CONTROLLER_GEN): hack/tools/go.mod
	go -C hack/tools build -o "$(CURDIR)/$@" sigs.k8s.io/controller-tools/cmd/controller-gen
	@touch $@

# Compiling the linter takes three minutes.
$(GOLANGCI_LINT):
	if command -v micromamba >/dev/null; then \
	  micromamba create --quiet --yes --prefix "$(CURDIR)/$(LINT_HOME)" --override-channels --channel conda-forge golangci-lint=$(LINT_VERSION); \
	else \
	  GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION); \
	fi

$(HELM):
	micromamba create --quiet --yes --prefix "$(CURDIR)/bin/helm-$(HELM_VERSION)" --override-channels --channel conda-forge kubernetes-helm=$(HELM_VERSION)
