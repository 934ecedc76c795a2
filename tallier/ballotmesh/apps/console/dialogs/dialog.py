"""What all dialogs share."""

from typing import ClassVar, TypeVar

from textual import on
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Button

_Answer = TypeVar("_Answer")


class Dialog(ModalScreen[_Answer | None]):
    """Escape, or a button with the id "cancel", answers None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", "Cancel", id="cancel")]

    @on(Button.Pressed, "#cancel")
    def action_cancel(self) -> None:
        self.dismiss(None)


class Frame(Vertical):
    """`heading` is read as markup, so it is always our own words."""

    KEYS = "Tab moves · Enter chooses · Esc goes back"

    def __init__(self, heading: str, keys: str = KEYS) -> None:
        super().__init__()
        self.border_title = heading
        self.border_subtitle = keys
