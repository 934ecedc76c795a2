"""The files of an ElectionGuard 1.x record, other than its ballots."""
