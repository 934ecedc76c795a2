"""Pictures of the console, taken while it runs a rehearsal."""
