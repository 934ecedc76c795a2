"""ElectionGuard 1.x, exactly as electionguard 1.4.0 writes it."""
