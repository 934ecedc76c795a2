.PHONY: bench-suites

# About a CPU-minute. docs/p256.md has the figures.
bench-suites: emulator
	cmake --build build/host --target paper_procedure
	$(BIN)/python -m tools.bench.suites build/bench/suites.json
