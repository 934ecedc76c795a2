"""The page on which a voter chooses a language."""

from collections.abc import Iterable

from textual.widget import Widget
from textual.widgets import OptionList

from ballotmesh.apps.kiosk import voter
from ballotmesh.apps.kiosk.pages import Answer, Choices, Page
from ballotmesh.apps.kiosk.text import Line
from ballotmesh.roles.booth.languages import Languages, machine_note
from ballotmesh.support.language import _
from ballotmesh.support.language_tags import name_of


def own_name(tag: str) -> str:
    name = name_of(tag)
    return name[:1].upper() + name[1:]


class LanguagePage(Page):
    """Enter changes `chosen`, and Esc leaves it as it was."""

    def __init__(self, languages: Languages, chosen: str) -> None:
        keys = [_("[↑↓] Move"), _("[Enter] Go on")]
        answers = {"escape": Answer.BACK}
        super().__init__(_("CHOOSE YOUR LANGUAGE"), keys, answers, idle_s=voter.IDLE_S)
        self._languages, self.chosen = languages, chosen

    def body(self) -> Iterable[Widget]:
        yield Choices(Line(own_name(tag), is_on_right=False) for tag in self._languages.offered)

    def on_mount(self) -> None:
        self.query_one(Choices).highlighted = self._languages.offered.index(self.chosen)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        tag = self._languages.offered[event.option_index]
        with self._languages.speaking(tag):
            self.tell(f"{self._languages.shortfall(tag)} {machine_note()}".strip())

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.chosen = self._languages.offered[event.option_index]
        self.answer(Answer.NEXT)
