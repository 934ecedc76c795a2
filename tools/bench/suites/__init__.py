"""The p256 suite beside the paper that it follows, the library, and the standard suite."""
