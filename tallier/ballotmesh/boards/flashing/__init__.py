"""Writes the firmware to a board, and leaves the board's keys and journal as they are."""
