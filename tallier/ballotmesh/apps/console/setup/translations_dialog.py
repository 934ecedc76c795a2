"""A ballot's translations, as a form."""

import copy

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Button, OptionList, Static, TextArea

from ballotmesh.apps.console.dialogs.dialog import Dialog, Frame
from ballotmesh.apps.console.text import lines, plain
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.apps.console.widgets.field import Field
from ballotmesh.model.manifest import Draft
from ballotmesh.model.manifest.draft_translations import Slot, slots_of
from ballotmesh.support.language_tags import ENGLISH, name_of
from ballotmesh.support.spelling import tidy
from ballotmesh.support.text import printable_lines

_ROW_CHARACTERS = 200


def _row(slot: Slot) -> Text:
    state = "✓" if slot.text.strip() else "·"
    original = tidy(slot.original[:_ROW_CHARACTERS])
    return plain(f"{state} {name_of(slot.language, ENGLISH)}: {original}")


class TranslationsDialog(Dialog[Draft]):
    """Answers with a copy of the draft, whose languages must be known ones."""

    AUTO_FOCUS = "#slots"

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = copy.deepcopy(draft)
        self._slots = list(slots_of(self._draft, draft.tags))
        # Whose translation the field holds.
        self._shown: int | None = None

    def compose(self) -> ComposeResult:
        with Frame("Translations"):
            yield Static("↑ and ↓ choose a text. A person's name needs no translation.")
            yield OptionList(*map(_row, self._slots), id="slots", compact=True)
            yield VerticalScroll(Static(id="original"))
            yield Field(
                "Translation", TextArea(id="translation", compact=True, highlight_cursor_line=False)
            )
            yield Actions(yes="Done", cancel="Cancel")

    @on(OptionList.OptionSelected)
    def _type(self) -> None:
        self.query_one(TextArea).focus()

    @on(OptionList.OptionHighlighted)
    def _show(self, event: OptionList.OptionHighlighted) -> None:
        self._take_field()
        self._shown = event.option_index
        slot = self._slots[self._shown]
        original = lines(plain(slot.place, "bold"), *slot.original.strip().splitlines())
        self.query_one("#original", Static).update(original)
        self.query_one(TextArea).text = printable_lines(slot.text)

    @on(Button.Pressed, "#yes")
    def _answer(self) -> None:
        self._take_field()
        self.dismiss(self._draft)

    def _take_field(self) -> None:
        if self._shown is None:
            return
        slot, text = self._slots[self._shown], self.query_one(TextArea).text
        if text != printable_lines(slot.text):
            slot.put(text.strip())
            self._slots[self._shown] = slot = slot._replace(text=text.strip())
            self.query_one(OptionList).replace_option_prompt_at_index(self._shown, _row(slot))
