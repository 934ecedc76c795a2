"""The curve P-256."""
