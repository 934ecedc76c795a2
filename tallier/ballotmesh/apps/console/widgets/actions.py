"""A row of buttons."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widgets import Button


class Actions(HorizontalGroup):
    """Each keyword is a button's id, and its value the label."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "app.focus_previous", show=False),
        Binding("right", "app.focus_next", show=False),
    ]

    def __init__(self, **labels: str) -> None:
        # The brackets mark a button where there is no colour.
        buttons = [
            Button(Content(f"[ {label} ]"), id=name, compact=True) for name, label in labels.items()
        ]
        for button in buttons:
            # Textual ignores a button for as long as it animates a press.
            button.active_effect_duration = 0
        super().__init__(*buttons)

    def offer(self, *names: str) -> None:
        """Shows these buttons and no others."""
        for button in self.query(Button):
            button.display = button.id in names

    @property
    def first(self) -> Button | None:
        return next((button for button in self.query(Button) if button.display), None)
