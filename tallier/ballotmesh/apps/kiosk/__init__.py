"""The booth on a terminal of 80 by 24, by keyboard alone."""
