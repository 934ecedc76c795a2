"""The files of a compact record. docs/p256.md specifies them."""
