"""Takes files of ballots into the box, whoever made them and whether or not they are encrypted."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ballotmesh.roles.officer.intake.files import (
        IntakeReport,
        files_taken,
        take_files,
        vet_file,
    )

__all__ = ["IntakeReport", "files_taken", "take_files", "vet_file"]


def __getattr__(name: str) -> object:
    """Imports on first use, so that `status` lists the batches without loading the readers."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.files"), name)
