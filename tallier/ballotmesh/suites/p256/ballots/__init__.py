"""Ballots of 194 bytes a selection. docs/p256.md specifies them."""
