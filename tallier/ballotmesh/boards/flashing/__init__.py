"""Writes the firmware to a board, and leaves the board's keys and journal as they are."""

from ballotmesh.boards.flashing.chip import write_image
from ballotmesh.boards.flashing.images import load_images

__all__ = ["load_images", "write_image"]
