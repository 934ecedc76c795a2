"""Cheating parties and crashes, and proof that their tests can fail."""
