"""What a meeting adds to an election: an agenda, and the steps that order its polls."""

from ballotmesh.roles.officer.meeting.folder import Meeting, choose_poll, open_folder

__all__ = ["Meeting", "choose_poll", "open_folder"]
