"""ElectionGuard 1.x ballots. Their bytes are the JSON that electionguard 1.4.0 writes."""
