"""Measures the tallier beside electionguard 1.4.0. docs/performance.md has the results."""
