"""What a meeting's steps share."""

from ballotmesh.apps.console.meeting.backend import MeetingBackend
from ballotmesh.apps.console.steps.step import Step
from ballotmesh.roles.officer.meeting.snapshot import MeetingSnapshot


class MeetingStep(Step):
    backend: MeetingBackend

    @property
    def snapshot(self) -> MeetingSnapshot:
        return self.backend.shown
