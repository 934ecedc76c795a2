"""The officer's steps. Each stores its work as it goes, so it may be interrupted and run again."""
