.PHONY: manual catalogues

manual: $(BIN)/.installed
	$(BIN)/python -m tools.manual.commands
	$(BIN)/python -m tools.manual.states

# docs/languages.md.
catalogues: $(BIN)/.installed
	$(BIN)/python -m tools.catalogues
