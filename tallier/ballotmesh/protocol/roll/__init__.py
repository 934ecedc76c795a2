"""Who may vote, and which of their ballots counts. docs/remote-formats.md has every format."""
