PYTHON ?= python3
JOBS ?= $(shell nproc)
BIN := .venv/bin
QUIETLY := tools/setup/quietly

# Containers often set this. Each of the tests' many processes would then compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help setup native demo test lint lint-python lint-c format test-c test-python \
	test-long proto proto-check clean

help:
	@echo "make demo    run an election on simulated boards"
	@echo "make test    run the linters, the type checker and the tests"
	@echo "make setup   only install and build; the others do it when it is missing"

# Benchmarks, soaks and the parts of `test` that need tools of their own.
include $(wildcard tools/make/*.mk)

setup: native

$(BIN)/.installed: pyproject.toml tools/setup/run.packages
	@tools/setup/system-packages tools/setup/run.packages
	@echo "Installing the Python packages into .venv..."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(QUIETLY) $(BIN)/pip install --no-compile --editable '.[dev]' --config-settings=wheel.cmake=false
	@touch $@

build/test-packages: tools/setup/test.packages | $(BIN)/.installed
	tools/setup/system-packages $<
	mkdir -p build && touch $@

native: $(BIN)/.installed
	@echo "Building..."
	@$(QUIETLY) cmake -S . -B build/host -G Ninja -DCMAKE_BUILD_TYPE=Release
	@$(QUIETLY) cmake --build build/host
	@$(QUIETLY) cmake --install build/host --prefix tallier
	@test -f $(PAGE)/libraries/qr.js || echo "npm did not work, so the voting page lacks its QR code," \
		"the p256 suite and older phones' signatures. Install npm, and run make setup again." >&2

demo: setup
	@rm -rf build/demo
	$(BIN)/ballotmesh demo --guardians 5 --quorum 3 --missing 5 --loss 0.1 --voters 100 \
		--challenged 2 --out build/demo/record
	$(BIN)/ballotmesh verify build/demo/record --with-electionguard

test: lint test-c test-python

# Side by side, since mypy uses one core.
lint: build/test-packages
	@$(MAKE) --no-print-directory --jobs=2 --output-sync lint-c lint-python lint-page proto-check

C_FILES = $(shell find fragmentation mesh firmware simulator tallier tools -name '*.[ch]' \
	-not -path '*/build/*' -not -path '*/managed_components/*')

lint-python: $(BIN)/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 tallier/ballotmesh
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin tallier/ballotmesh/support/system
	$(BIN)/lint-imports

lint-c: build/sanitized/build.ninja
	@$(BIN)/clang-format --dry-run --Werror $(C_FILES)
	run-clang-tidy -quiet -j $(JOBS) -p build/sanitized '^(?!.*/generated/)' >build/clang-tidy.log 2>&1 \
		|| { grep -v -e '^clang-tidy' -e 'warnings\? generated' build/clang-tidy.log; exit 1; }

format: $(BIN)/.installed
	$(BIN)/ruff check --quiet --fix-only .
	$(BIN)/ruff format --quiet .
	@$(BIN)/clang-format -i $(C_FILES)

.PHONY: build/sanitized/build.ninja
build/sanitized/build.ninja: build/test-packages
	@cmake -S . -B build/sanitized -G Ninja -DBALLOTMESH_TESTS=ON -DCMAKE_C_FLAGS=-O1 >/dev/null

test-c: build/sanitized/build.ninja
	cmake --build build/sanitized
	ctest --test-dir build/sanitized --parallel $(JOBS) --output-on-failure

# Two workers to a core, since many tests wait for boards or a browser.
PYTEST = $(BIN)/pytest --quiet --numprocesses $$((2 * $(JOBS))) --dist worksteal

test-python: setup build/test-packages
	$(PYTEST) -m "not long"

test-long: setup build/test-packages $(PAGE_TOOLS)/.installed
	$(PYTEST) -m long

proto: $(BIN)/.installed
	proto/generate .

proto-check: $(BIN)/.installed
	@rm -rf build/proto && proto/generate build/proto
	@cd build/proto && for file in $$(find . -type f); do \
		cmp -s $$file ../../$$file || { echo "$$file is stale: run make proto"; exit 1; }; done

clean:
	rm -rf build tallier/ballotmesh/_native
