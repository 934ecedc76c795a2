.PHONY: test-chip

# Needs ESP-IDF's export.sh to have been sourced, with Espressif's QEMU installed.
build/chip/%/ballotmesh.bin: FORCE
	@test -n "$$IDF_PATH" || { echo "Source ESP-IDF's export.sh first: see docs/firmware.md." >&2; exit 1; }
	idf.py -C firmware -B $(abspath $(@D)) -DIDF_TARGET=$* -DSDKCONFIG=$(abspath $(@D))/sdkconfig \
		$(if $(filter esp32c3,$*),-DBALLOTMESH_EMULATED=ON) build

test-chip: setup build/chip/esp32c3/ballotmesh.bin build/chip/esp32/ballotmesh.bin
	$(BIN)/pytest --exitfirst --verbose tools/chip/tests/on_*.py
	@cat build/chip/esp32c3/least-free.json

.PHONY: FORCE
