# Constant time on the ESP32 and the S3: docs/arithmetic.md. It takes ESP-IDF's compilers from PATH,
# the wolfSSL that `idf.py build` has downloaded, and qemu-xtensa from the package qemu-user.
.PHONY: test-xtensa

XTENSA_CHIPS ?= esp32 esp32s3
XTENSA_WOLFSSL ?= firmware/build/_deps/wolfssl-src

test-xtensa: $(BIN)/.installed
	@for tool in qemu-xtensa $(XTENSA_CHIPS:%=xtensa-%-elf-gcc); do command -v $$tool >/dev/null || \
		{ echo "$$tool is missing: install qemu-user, and source ESP-IDF's export.sh"; exit 1; }; done
	@test -d $(XTENSA_WOLFSSL)/wolfcrypt || \
		{ echo "No wolfSSL in $(XTENSA_WOLFSSL): run idf.py -C firmware build first"; exit 1; }
	@$(QUIETLY) cmake -S tools/xtensa -B build/xtensa/host -G Ninja
	@$(QUIETLY) cmake --build build/xtensa/host
	@set -e; for chip in $(XTENSA_CHIPS); do \
		$(QUIETLY) cmake -S tools/xtensa -B build/xtensa/$$chip -G Ninja -DCMAKE_SYSTEM_NAME=Generic \
			-DCMAKE_C_COMPILER=xtensa-$$chip-elf-gcc -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
			-DWOLFSSL=$(abspath $(XTENSA_WOLFSSL)); \
		$(QUIETLY) cmake --build build/xtensa/$$chip; \
		$(BIN)/python -m tools.xtensa qemu-xtensa build/xtensa/host/operations \
			build/xtensa/$$chip/operations $(OPERATIONS); \
	done
