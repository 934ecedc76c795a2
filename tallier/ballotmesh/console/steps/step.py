"""What the six steps share."""

from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import Static

from ballotmesh.console.desk import Desk
from ballotmesh.console.panel import Panel
from ballotmesh.console.text import lines, plain
from ballotmesh.console.widgets.actions import Actions
from ballotmesh.election import Phase
from ballotmesh.election.situation import Situation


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

    async def action_scroll_sheet(self, motion: str) -> None:
        """The page scrolls while the focus stays on its buttons."""
        for sheet in self.query(".sheet"):
            await sheet.run_action(motion)

    def announce(self, headline: str, *advice: str | Text) -> None:
        self.query_one(".lead", Static).update(lines(plain(headline, "bold"), *advice))

    def offer(self, *buttons: str) -> None:
        """The focus moves to the first of them, unless it is on something that is still there."""
        self.query_one(Actions).offer(*buttons)
        focused = self.screen.focused
        is_shown = all(node.display for node in self.ancestors_with_self)
        if is_shown and not (focused and focused.display):
            self.take_focus()

    def take_focus(self) -> None:
        self.screen.set_focus(self.query_one(Actions).first)


class Step(Page):
    NAME: ClassVar[str]
    LABEL: ClassVar[str]
    DONE_IN: ClassVar[tuple[Phase, ...]] = ()

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, self.NAME)
        self.situation = desk.first_situation

    def show(self, situation: Situation) -> None:
        """Called at the start, and whenever the election has changed, by whoever's hand."""
        self.situation = situation
        self.draw()

    def draw(self) -> None:
        raise NotImplementedError

    def path_of(self, name: str) -> str:
        return str(self.desk.folder / name)
