"""What each suite implements, and the code that serves them all."""
