"""ElectionGuard's standard 4096-bit group."""
