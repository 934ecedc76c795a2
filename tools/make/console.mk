.PHONY: screenshots

SCREENSHOTS = PYTHONPATH=tallier/tests $(BIN)/python -m tools.screenshots

# Every screen of the console at two sizes, and those that the manual shows.
screenshots: setup
	rm -rf build/screenshots
	$(SCREENSHOTS) build/screenshots/small
	$(SCREENSHOTS) build/screenshots/large --large
	cp build/screenshots/small/*-ceremony.svg docs/console.svg
	cp build/screenshots/small/*-meeting.svg docs/meeting.svg
