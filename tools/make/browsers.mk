# The voting page's and the site's tests in three engines: docs/systems.md.
.PHONY: test-browsers

ENGINES ?= chromium firefox webkit
GECKODRIVER := build/geckodriver/bin/geckodriver

# Debian 12 has none.
$(GECKODRIVER):
	$(QUIETLY) micromamba create --yes --prefix $(CURDIR)/build/geckodriver \
		--override-channels --channel conda-forge geckodriver

build/browser-packages: tools/setup/browsers.packages | build/test-packages
	tools/setup/system-packages $<
	touch $@

# One engine's failure does not hide another's.
test-browsers: setup build/browser-packages tools/page/node_modules/.installed \
		$(if $(filter firefox,$(ENGINES)),$(GECKODRIVER))
	@failed=; for engine in $(ENGINES); do \
		echo "In $$engine:"; \
		PATH=$$PATH:$(CURDIR)/$(dir $(GECKODRIVER)) $(BIN)/pytest --quiet -rsfE --numprocesses $(JOBS) \
			--dist worksteal -m browser --engine $$engine tallier/tests || failed="$$failed $$engine"; \
	done; test -z "$$failed" || { echo "Tests failed in:$$failed" >&2; exit 1; }
