.PHONY: bench-meeting

# MEETING_FLAGS='--loss 0.1' tries a lossy mesh.
bench-meeting: setup
	$(BIN)/python -m tools.bench.meeting build/bench/meeting.json $(MEETING_FLAGS)
