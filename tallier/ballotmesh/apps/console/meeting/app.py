"""A meeting's six steps, and the work that goes on behind them."""

import asyncio
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType

from ballotmesh.apps.console.app import ConsoleApp, step_keys
from ballotmesh.apps.console.meeting.agenda import AgendaStep
from ballotmesh.apps.console.meeting.backend import MeetingBackend
from ballotmesh.apps.console.meeting.finish import FinishStep
from ballotmesh.apps.console.meeting.holders import HoldersStep
from ballotmesh.apps.console.meeting.members import MembersStep
from ballotmesh.apps.console.meeting.panel_step import PanelStep
from ballotmesh.apps.console.meeting.projector import languages_of
from ballotmesh.apps.console.meeting.projector_dialog import ProjectorDialog
from ballotmesh.apps.console.steps.mesh import MeshStep
from ballotmesh.apps.console.steps.step import Step
from ballotmesh.apps.console.text import explanation
from ballotmesh.roles.officer.meeting.snapshot import MeetingSnapshot

# The room watches this screen.
_READ_FOLDER_S = 0.5


def _first_step(meeting: MeetingSnapshot) -> type[Step]:
    if meeting.panel is None:
        return PanelStep
    return AgendaStep if meeting.polls or meeting.roll else HoldersStep


class MeetingApp(ConsoleApp):
    STEPS = (PanelStep, MeshStep, HoldersStep, MembersStep, AgendaStep, FinishStep)
    KEYS = (
        ("m", "take a motion from the floor"),
        ("s", "show the chosen poll on the projector"),
        ("↑ ↓, < >", "in the agenda: choose an item; move it earlier or later"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        *step_keys(STEPS),
        Binding("m", "motion", "Motion", id="motion"),
        Binding("s", "project", "Projector", id="project"),
    ]

    backend: MeetingBackend

    def __init__(self, backend: MeetingBackend) -> None:
        super().__init__(backend, _first_step(backend.shown))
        self._projecting = asyncio.Lock()

    def on_mount(self) -> None:
        conductor = self.backend.conductor
        for job in (conductor.keep_files, conductor.keep_counting):
            self.run_worker(self.backend.run(job))

    @property
    def reading_interval_s(self) -> float:
        return _READ_FOLDER_S

    @property
    def _agenda(self) -> AgendaStep:
        return self.screen_stack[0].query_one(AgendaStep)

    def draw(self) -> None:
        super().draw()
        self._project()

    def action_motion(self) -> None:
        self._agenda.take_motion()

    def action_project(self) -> None:
        projector, item = self.backend.projector, self._agenda.chosen
        if item and item.poll and self.step is self._agenda:
            projector.poll = item.poll
            self._project()
        languages = languages_of(self.backend.shown)
        self.push_screen(ProjectorDialog(projector, languages, self._project))

    @work
    async def _project(self) -> None:
        backend = self.backend
        async with self._projecting:
            try:
                await backend.run(backend.projector.show, backend.shown, backend.address)
            except OSError as error:
                self.notify(explanation(error)[0], severity="error", markup=False)
