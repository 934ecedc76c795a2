"""Arithmetic in groups of prime order. It knows nothing of elections."""
