"""The voting server under load, on loopback."""
