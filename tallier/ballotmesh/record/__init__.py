"""The public record of an election: writing it, reading it and verifying it."""
