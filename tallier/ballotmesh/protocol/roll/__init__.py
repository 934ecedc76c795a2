"""Who may vote, and which of their ballots counts. docs/roll.md has every format."""
