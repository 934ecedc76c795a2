"""Takes files of ballots into the box, whoever made them and whether or not they are encrypted."""

from ballotmesh.roles.officer.intake.taking import IntakeReport, files_taken, take_files, vet_file

__all__ = ["IntakeReport", "files_taken", "take_files", "vet_file"]
