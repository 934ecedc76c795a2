.PHONY: manual

manual: $(BIN)/.installed
	$(BIN)/python -m tools.manual.commands
	$(BIN)/python -m tools.manual.states
