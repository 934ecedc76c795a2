"""Labelled fields of a form."""

from collections.abc import Mapping
from typing import TypeVar

from textual.containers import HorizontalGroup
from textual.widget import Widget
from textual.widgets import Input, Label, Select

from ballotmesh.support.text import printable

_Value = TypeVar("_Value")

_MOST_DIGITS = 6


class Field(HorizontalGroup):
    def __init__(self, label: str, control: Widget, hint: str = "") -> None:
        super().__init__(Label(label, classes="name"), control, Label(hint, classes="hint"))


def text_input(name: str, value: str = "", placeholder: str = "") -> Input:
    return Input(printable(value), placeholder, id=name, compact=True)


def choice(name: str, labels: Mapping[_Value, str], value: _Value) -> Select[_Value]:
    """Unlike a tick box, it tells its state in words."""
    options = [(label, option) for option, label in labels.items()]
    return Select(options, allow_blank=False, value=value, id=name, compact=True)


class NumberInput(Input):
    def __init__(self, name: str, number: int | None) -> None:
        text = "" if number is None else str(number)
        super().__init__(text, restrict=rf"[0-9]{{0,{_MOST_DIGITS}}}", id=name, compact=True)

    @property
    def number(self) -> int | None:
        return int(self.value) if self.value else None
