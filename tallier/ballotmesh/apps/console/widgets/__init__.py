"""Parts of the screen that belong to no one step."""
