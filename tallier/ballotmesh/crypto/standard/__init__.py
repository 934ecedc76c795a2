"""ElectionGuard 1.x's standard 4096-bit group, with its hashes and proofs."""
