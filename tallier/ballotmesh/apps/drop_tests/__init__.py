"""Drives the simulator, which runs the boards' own C code under faults that a seed replays."""
