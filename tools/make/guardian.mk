# The guardian on an emulated rv32imc processor: docs/arithmetic.md.
.PHONY: emulator bench-guardian bench-guardian-memory

build/emulator-sources/.fetched: tools/emulator/fetch-sources | build/test-packages
	tools/emulator/fetch-sources $(@D)
	touch $@

emulator: native build/test-packages build/emulator-sources/.fetched
	@cmake -S tools/emulator -B build/emulator -G Ninja --log-level=WARNING \
		--toolchain $(CURDIR)/tools/emulator/rv32imc.cmake \
		-DSOURCES=$(CURDIR)/build/emulator-sources >/dev/null
	cmake --build build/emulator --parallel $(JOBS)
	cmake --build build/host --target emulated-node

test-python: emulator

bench-guardian: emulator
	$(BIN)/python -m tools.emulator.bench build/bench/guardian.json

bench-guardian-memory: emulator
	$(BIN)/python -m tools.emulator.memory build/bench/guardian-memory.json
