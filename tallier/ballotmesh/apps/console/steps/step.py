"""What the steps share."""

from typing import ClassVar

from rich.text import Text
from textual import on
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Button, ContentSwitcher, Static

from ballotmesh.apps.console.backend import Backend
from ballotmesh.apps.console.election_backend import ElectionBackend
from ballotmesh.apps.console.messages import StepWanted
from ballotmesh.apps.console.panel import Panel
from ballotmesh.apps.console.text import lines, plain
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.roles.officer.election import Phase
from ballotmesh.roles.officer.snapshot import Snapshot


class Page(Panel):
    """A headline that says what to do now, whatever there is to see, and a row of buttons."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"scroll_sheet('{motion}')", show=False)
        for key, motion in (
            ("up", "scroll_up"),
            ("down", "scroll_down"),
            ("pageup", "page_up"),
            ("pagedown", "page_down"),
        )
    ]

    _offered: tuple[str, ...] | None = None

    async def action_scroll_sheet(self, motion: str) -> None:
        """The page scrolls while the focus stays on its buttons."""
        for sheet in self.query(".sheet"):
            await sheet.run_action(motion)

    def announce(self, headline: str, *advice: str | Text) -> None:
        self.query_one(".lead", Static).update(lines(plain(headline, "bold"), *advice))

    def offer(self, *buttons: str) -> None:
        """When they change, the first gets the focus, unless somebody is filling in a field."""
        if buttons == self._offered:
            return
        self._offered = buttons
        self.query_one(Actions).offer(*buttons)
        is_shown = all(node.display for node in self.ancestors_with_self)
        if is_shown and isinstance(self.screen.focused, Button | VerticalScroll | None):
            self._focus_buttons()

    def take_focus(self) -> None:
        self._focus_buttons()

    def _focus_buttons(self) -> None:
        sheet = next((sheet for sheet in self.query(".sheet") if sheet.display), None)
        self.screen.set_focus(self.query_one(Actions).first or sheet)


class Step(Page):
    NAME: ClassVar[str]
    LABEL: ClassVar[str]
    # The name of the step that its "onward" button leads to.
    NEXT: ClassVar[str]

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend, self.NAME)

    @property
    def is_done(self) -> bool:
        return False

    def draw(self) -> None:
        """Called at the start, and whenever the folder has changed, in any process."""
        raise NotImplementedError

    @on(Button.Pressed, "#onward")
    def go_on(self) -> None:
        self.post_message(StepWanted(self.NEXT))

    @property
    def rehearsal_cue(self) -> str:
        """To follow a sentence about what the holders do."""
        return " Press a to play them." if self.backend.rehearsal else ""


class Paged(Step):
    """A step that shows one of several pages."""

    def take_focus(self) -> None:
        page = self.query_one(ContentSwitcher).visible_content
        if isinstance(page, Page):
            page.take_focus()

    def turn_to(self, page: str) -> None:
        switcher = self.query_one(ContentSwitcher)
        if switcher.current != page:
            switcher.current = page
            if self.display:
                self.take_focus()


class ElectionStep(Step):
    """One of a lone election's."""

    DONE_IN: ClassVar[tuple[Phase, ...]] = ()

    backend: ElectionBackend

    @property
    def snapshot(self) -> Snapshot:
        return self.backend.shown

    @property
    def is_done(self) -> bool:
        return self.snapshot.phase in self.DONE_IN
