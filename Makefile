PORT ?= 7250
GOLANGCI_VERSION := 2.12.2
GOLANGCI := $(or $(shell command -v golangci-lint),.tools/$(GOLANGCI_VERSION)/bin/golangci-lint)
# The linter, the tests and the build share compiled packages only if they agree on this flag.
export GOFLAGS += -trimpath
NPM_BIN := node_modules/.bin
# The second reporter lists the tests that were left out.
NODE_TEST := node --test --test-concurrency=2 --test-reporter=spec --test-reporter-destination=stdout \
	--test-reporter=./scripts/skipped.mjs --test-reporter-destination=stdout

.PHONY: build run single declarations cli bench faults test test-all test-go test-browser test-live eval lint lint-go lint-js format packages test-tools clean

# After this, index.html works from disk. BUTTERCUP_FAST=1 packs quickly and less tightly.
build:
	@node scripts/pack.mjs

run: build
	@node scripts/serve.mjs $(PORT)

single: packages
	@node build.mjs

# The TypeScript form of wasm/internal/protocol. A Go test fails while it is stale.
declarations:
	go run ./wasm/cmd/declarations

# The terminal program carries the single file, which it serves.
cli: single
	@node scripts/cli.mjs

bench: test-tools single
	node e2e/bench/run.mjs $(ARGS)

faults: test-tools build
	node --test-reporter=spec $(ARGS) e2e/faults/run.mjs

test: test-go test-browser

# The core, which several clients use at once, and the rest, for which the race detector would cost minutes.
CONCURRENT := $(addprefix ./wasm/internal/,$(addsuffix /...,app agent model platform storage tools))
OTHERS = $(filter-out $(shell go list $(CONCURRENT)),$(shell go list ./wasm/...))

# `make lint` runs vet. RACE=1 watches the first group for races, and ARGS=-race both.
test-go: test-tools
	node scripts/gotest.mjs -vet=off $(ARGS) $(if $(RACE),-race) $(CONCURRENT)
	@node scripts/gotest.mjs -vet=off $(ARGS) $(OTHERS)

test-browser: test-tools single
	$(NODE_TEST) e2e/*.test.mjs

# Adds the slow suites, and runs others from disk as well as from localhost.
test-all: test-go single
	BUTTERCUP_ALL=1 $(NODE_TEST) e2e/*.test.mjs e2e/*.long.mjs

# These two need a real model, so they are no part of `make test`.
test-live: test-tools build
	node e2e/live/live.mjs $(ARGS)

eval: test-tools build
	node e2e/eval/run.mjs $(ARGS)

lint: lint-go lint-js

# The second run covers the packages that only js/wasm compiles.
lint-go: $(GOLANGCI)
	$(GOLANGCI) run ./wasm/...
	GOOS=js GOARCH=wasm $(GOLANGCI) run ./wasm/cmd/core ./wasm/cmd/toolchain ./wasm/internal/host/browser/...

lint-js: packages
	$(NPM_BIN)/eslint --max-warnings 0 .
	$(NPM_BIN)/prettier --check --log-level warn "**/*.{js,mjs,ts,css,html}"
	node scripts/typecheck.mjs

format: packages
	gofmt -w wasm
	$(NPM_BIN)/prettier --write --log-level warn "**/*.{js,mjs,ts,css,html}"

packages:
	@node scripts/install.mjs

test-tools: packages
	@node scripts/install.mjs --tests

# conda-forge's build spares minutes of compiling.
.tools/%/bin/golangci-lint:
ifneq ($(shell command -v micromamba),)
	micromamba create -y -q -p "$(CURDIR)/.tools/$*" -c conda-forge golangci-lint=$*
else
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$*
endif

clean:
	rm -rf build bin e2e/output docs/index.html docs/.nojekyll docs/buttercup*
