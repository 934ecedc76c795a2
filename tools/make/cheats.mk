# Cheating parties and a tallier that is killed: docs/threat-model.md.
KILLS ?= 200

.PHONY: tapped-node cheats mutants soak-kills

tapped-node: native
	cmake --build build/host --target tapped-node

test-python: tapped-node

cheats: tapped-node
	$(BIN)/pytest --verbose tallier/tests/system/cheats

# DEFENCES picks some by name.
mutants: setup
	$(BIN)/python -m tools.cheats.mutants --jobs $(JOBS) $(DEFENCES)

soak-kills: setup
	KILLS=$(KILLS) $(BIN)/pytest --capture=no --timeout=0 tallier/tests/system/cheats/test_crashes.py -k killed
