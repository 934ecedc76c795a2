"""The console of a meeting: its steps, its agenda and the projector."""
