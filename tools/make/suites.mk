.PHONY: bench-suites bench-million

# About a CPU-minute. docs/p256.md has the figures.
bench-suites: emulator
	cmake --build build/host --target paper_procedure
	$(BIN)/python -m tools.bench.suites build/bench/suites.json

# About half an hour, and 1.5 GB of disk. The smaller box shows whether memory grows.
bench-million: setup
	$(BIN)/python -m tools.bench.suites.million build/bench/million.json 100000 1000000
