.PHONY: lint-page format-page bench-serve bench-codes bench-hall lose-folder lying-pages

PAGE := tallier/ballotmesh/apps/server/page
PAGE_TOOLS := tools/page/node_modules
BIOME := $(PAGE_TOOLS)/.bin/biome check --config-path=tools/page

$(PAGE_TOOLS)/.installed: tools/page/package-lock.json | build/test-packages
	command -v npm >/dev/null || tools/setup/system-packages tools/setup/page.packages
	cd tools/page && npm ci --silent --ignore-scripts --no-audit --no-fund
	touch $@

lint-page: $(PAGE_TOOLS)/.installed
	$(BIOME) --error-on-warnings $(PAGE)
	$(PAGE_TOOLS)/.bin/tsc --project tools/page

format-page: $(PAGE_TOOLS)/.installed
	$(BIOME) --write $(PAGE)

# Every test of return codes in a browser.
lying-pages: setup build/test-packages
	$(BIN)/pytest --verbose tallier/tests/roles/registrar/test_cards.py \
		tallier/tests/system/return_codes/test_codes_page.py tallier/tests/system/cheats/test_lying_pages.py

# MEMBERS=200 makes a quick run.
bench-serve: setup
	PYTHONPATH=tallier/tests $(BIN)/python -m tools.bench.serve $(if $(MEMBERS),--members $(MEMBERS))

# MEMBERS=200 ROUNDS=1 makes a quick run.
bench-codes: setup
	PYTHONPATH=tallier/tests $(BIN)/python -m tools.bench.codes $(if $(MEMBERS),--members $(MEMBERS)) \
		$(if $(ROUNDS),--rounds $(ROUNDS))

# Deletes the officer's folder under load, restores it with a watcher's copy, and counts.
lose-folder: setup
	PYTHONPATH=tallier/tests $(BIN)/python -m tools.bench.serve.loss $(if $(MEMBERS),--members $(MEMBERS))

# PHONES=200 makes a quick run.
bench-hall: setup
	PYTHONPATH=tallier/tests $(BIN)/python -m tools.bench.serve.hall $(if $(PHONES),--phones $(PHONES))
