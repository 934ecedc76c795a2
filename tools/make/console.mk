.PHONY: screenshots

SCREENSHOTS = PYTHONPATH=tallier/tests $(BIN)/python -m tools.screenshots

# Every screen of the console at two sizes, and the one that the README shows.
screenshots: setup
	rm -rf build/screenshots
	$(SCREENSHOTS) build/screenshots/small
	$(SCREENSHOTS) build/screenshots/large --large
	cp build/screenshots/small/*-ceremony.svg docs/console.svg
