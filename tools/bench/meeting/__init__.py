"""A meeting at the speed of real serial lines: docs/holder.md."""
