"""Says where the projector's page is, and asks what language it is in."""

from collections.abc import Callable, Sequence

from textual import on
from textual.app import ComposeResult
from textual.widgets import Select, Static

from ballotmesh.apps.console.dialogs.dialog import Dialog, Frame
from ballotmesh.apps.console.meeting.projector import Projector
from ballotmesh.apps.console.text import plain, prose
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.apps.console.widgets.field import Field, choice
from ballotmesh.support.language_tags import ENGLISH, name_of


class ProjectorDialog(Dialog[None]):
    AUTO_FOCUS = "#cancel"

    def __init__(
        self, projector: Projector, languages: Sequence[str], redraw: Callable[[], object]
    ) -> None:
        super().__init__()
        self._projector, self._languages, self._redraw = projector, languages, redraw

    def compose(self) -> ComposeResult:
        body = (
            "Open this in a browser, move its window to the projector, and press F11:",
            plain(self._projector.path.absolute().as_uri(), "bold"),
            "",
            "It follows the meeting by itself, and shows nothing private. To bring back an "
            "earlier poll, choose it in the agenda and press s.",
            "",
        )
        chosen = self._projector.language
        tags = filter(None, (*self._languages, chosen))
        labels = {"": "The ballots' main language"} | {tag: name_of(tag, ENGLISH) for tag in tags}
        with Frame("The projector"):
            yield Static(prose(body))
            yield Field("Language", choice("language", labels, chosen))
            yield Actions(cancel="OK")

    @on(Select.Changed)
    def _choose(self, event: Select.Changed) -> None:
        self._projector.language = str(event.value)
        self._redraw()
