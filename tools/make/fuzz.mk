# make fuzz [FUZZ_SECONDS=600] [FUZZ_ONLY=pattern]
# The corpus grows in build/fuzz/corpus, and an input that fails is saved in build/fuzz.
FUZZ_SECONDS ?= 600
FUZZ_ONLY ?= .

.PHONY: fuzzers fuzz test-fuzz

fuzzers: build/test-packages
	@cmake -S . -B build/fuzz -G Ninja -DBALLOTMESH_FUZZ=ON -DCMAKE_C_COMPILER=clang \
		-DCMAKE_C_FLAGS=-O1 -DFUZZ_SECONDS=$(FUZZ_SECONDS) >/dev/null
	cmake --build build/fuzz --target fuzzers --parallel $(JOBS)

RUN_FUZZERS = ctest --test-dir build/fuzz --parallel $(JOBS) --output-on-failure --no-tests=error

fuzz: fuzzers
	$(RUN_FUZZERS) --tests-regex '$(FUZZ_ONLY).*long$$'

test-fuzz: fuzzers
	$(RUN_FUZZERS) --tests-regex '$(FUZZ_ONLY).*brief$$'

test: test-fuzz
