.PHONY: test-install-git

test-install-git: $(BIN)/.installed
	INSTALL_FROM=git $(BIN)/pytest --quiet tools/install
