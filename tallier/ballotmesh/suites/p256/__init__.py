"""Lifted ElGamal on the curve P-256. docs/p256.md specifies it."""
