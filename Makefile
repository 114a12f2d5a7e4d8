# Each target installs the tools that it needs, and no others. See scripts/tool.

export CGO_ENABLED := 0

.PHONY: help build provider run test test-long test-boards test-vfio test-mpi test-mpi-all formal mutate torture scenarios fuzz bench plots lint rtl synth clean need-simulator need-yosys need-solver need-tshark need-chromium need-ping need-lldpd need-tclsh need-guest need-libfabric need-mpi
.NOTPARALLEL: # two installers must not work on one folder

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile

build: ## Build build/uetnic
	go build -o build/uetnic ./cmd/uetnic

provider: need-libfabric ## Build the libfabric provider, build/libuetnic-fi.so
	@mkdir -p build && folder=$$(mktemp -d build/.provider.XXXXXX) && trap 'rm -rf "$$folder"' EXIT && \
		CGO_ENABLED=1 go build -tags provider -buildmode=c-shared -o "$$folder/libuetnic-fi.so" ./host/provider && \
		mv "$$folder/libuetnic-fi.so" build/
	@echo "Built build/libuetnic-fi.so."

run: need-simulator build ## Move a file between two simulated cards over a lossy link
	@rm -f build/received.bin
	head -c 4194304 /dev/urandom > build/sent.bin
	build/uetnic perf write --payload build/sent.bin --save build/received.bin --loss 0.01
	cmp build/sent.bin build/received.bin
	@echo "build/received.bin is identical to build/sent.bin."

test: need-simulator need-solver need-tshark need-chromium need-ping need-lldpd need-libfabric need-tclsh ## Run the tests
	go test -timeout 25m ./...

test-long: need-simulator need-solver need-tshark need-chromium need-ping need-lldpd need-libfabric need-tclsh ## Run the tests, the slow ones too
	go test -timeout 2h -tags long ./...

test-boards: need-simulator ## Lint each board's design, and run the co-simulation through its wrapper
	go test -tags long -run '^TestWholeDesignsAreLintClean$$' ./internal/board
	go test -timeout 30m ./tests/cosim -board u50
	go test -timeout 30m ./tests/cosim -board k3p-s

test-vfio: need-simulator need-guest need-tclsh ## Boot the image in QEMU, and test the VFIO driver through its kernel
	go test -timeout 40m -count 1 -v -tags vfio ./tests/vfio

test-mpi: need-simulator need-mpi ## Run fi_info, fi_pingpong and an MPI program on simulated cards
	go test -timeout 1h -count 1 -v -tags mpi ./tests/mpi

test-mpi-all: need-simulator need-mpi ## The same, and under Open MPI 5 and MPICH, and over native RMA and atomics
	@scripts/tool openmpi5 > /dev/null
	@scripts/tool mpich > /dev/null
	go test -timeout 2h -count 1 -v -tags mpi,mpiall ./tests/mpi

formal: need-solver ## Prove the properties of the RTL, and see each fail on a seeded bug
	go test -timeout 40m -count 1 -v -tags formal -run '^TestProof' ./hdlgen/...

torture: need-simulator ## Run OPS random operations, and MALFORMED frames and descriptors; SEED repeats a run
	go test -timeout 0 -count 1 -v ./tests/torture -ops $(or $(OPS),1000000) -malformed $(or $(MALFORMED),100000) -seed $(or $(SEED),0)

scenarios: need-simulator ## Run the scenarios, for half a CPU hour; SCENARIOS, VARIANTS and SEEDS filter, and the folder KEEP keeps results
	@go run ./tests/scenarios -scenarios '$(SCENARIOS)' -variants '$(VARIANTS)' -seeds '$(SEEDS)' -keep '$(KEEP)'

mutate: need-simulator need-solver ## Judge the blocks' tests by MUTANTS (100) mutants, for an hour; SEED, ONLY, JOBS and KEEP as in docs/mutation.md
	@go run ./tests/mutate -seed '$(or $(SEED),1)' -mutants '$(or $(MUTANTS),100)' -jobs '$(or $(JOBS),1)' -only '$(ONLY)' -keep '$(KEEP)'

fuzz: ## Fuzz each parser for TIME (30s)
	@grep -rHo --include '*_test.go' '^func Fuzz[A-Za-z0-9_]*' . | sort | while IFS=': ' read -r file _ target; do \
		echo "$$target in $${file%/*}"; \
		go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(or $(TIME),30s) "$${file%/*}" || exit 1; \
	done

bench: need-simulator ## Run the benchmarks, one package at a time
	go test -timeout 1h -p 1 -run '^$$' -bench . -benchmem ./...

plots: need-simulator build ## Draw the plots in docs/plots again, for three CPU minutes
	go run ./tests/plots docs/plots
	build/uetnic sim compare --loads none --chart failures --plot docs/plots/failures.svg

lint: need-libfabric ## Check the Go code and hw/rtl
	@files=$$(gofmt -l .) && test -z "$$files" || { echo "Run gofmt -w on:" $$files >&2; exit 1; }
	go vet ./...
	go vet -tags long,formal,vfio,mpi,mpiall ./...
	linter=$$(scripts/tool golangci-lint) && "$$linter" run ./...
	CGO_ENABLED=1 go vet -tags provider ./host/provider
	linter=$$(scripts/tool golangci-lint) && CGO_ENABLED=1 "$$linter" run --build-tags provider ./host/provider
	scripts/lint-rtl

rtl: ## Generate hw/rtl again
	go run ./cmd/uetnic gen --out hw/rtl

synth: need-yosys build ## Estimate each board's area and logic depth, and renew bitstreams/
	for board in $(basename $(notdir $(wildcard hw/boards/*.toml))); do \
		build/uetnic synth --board $$board --out bitstreams/$$board || failed=1; \
	done; exit $${failed:-0}

clean: ## Remove build/
	rm -rf build

need-simulator:
	@scripts/tool c++ > /dev/null
	@scripts/tool verilator > /dev/null

need-yosys:
	@scripts/tool yosys > /dev/null

need-solver: need-yosys
	@scripts/tool cadical > /dev/null

need-ping:
	@scripts/tool ip > /dev/null
	@scripts/tool ping > /dev/null

need-lldpd:
	@scripts/tool lldpd > /dev/null

need-tclsh:
	@scripts/tool tclsh > /dev/null

need-tshark:
	@scripts/tool tshark > /dev/null

need-chromium:
	@scripts/tool chromium > /dev/null

need-libfabric:
	@scripts/tool cc > /dev/null
	@scripts/tool libfabric > /dev/null

need-mpi: need-libfabric need-ping
	@scripts/tool mpirun > /dev/null

need-guest:
	@scripts/tool qemu > /dev/null
	@scripts/tool kernel > /dev/null
