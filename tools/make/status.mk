.PHONY: bench-status

bench-status: setup
	PYTHONPATH=tallier/tests $(BIN)/python -m tools.bench.status build/bench/status.json
