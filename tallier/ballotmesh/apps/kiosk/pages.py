"""What every screen of the kiosk has: a banner, a body, and the keys that work."""

from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import ClassVar, Self

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import OptionList, Static

from ballotmesh.apps.kiosk.text import Line, as_drawn, plain, runs_leftwards
from ballotmesh.model.answers import Choice, WrittenName
from ballotmesh.model.manifest import Contest
from ballotmesh.roles.booth.languages import machine_note
from ballotmesh.support.language import _
from ballotmesh.support.text import printable

COLUMNS = 80
# The keys are the same in every language. This one is no other page's.
_LANGUAGE_KEY = "a"


class Answer(Enum):
    NEXT = auto()
    BACK = auto()
    LEAVE = auto()
    CAST = auto()
    CHALLENGE = auto()
    WRITE_IN = auto()
    LANGUAGE = auto()
    # Nobody has pressed a key for too long.
    IDLE = auto()


def wording(contest: Contest) -> Iterable[Static]:
    yield Static(plain(contest.name), classes="heading")
    for text in filter(None, (contest.title, contest.text)):
        yield Static(plain(*text.splitlines()))


def line_for(contest: Contest, choice: Choice, rank: int | None) -> Line:
    """The choice beside its tick box, which is empty without a `rank`."""
    if isinstance(choice, WrittenName):
        label = _("%(name)s (written in)", name=choice.name)
    else:
        label = contest.selections[contest.positions[choice]].label
    box = f"{rank or '':>{len(str(contest.limit))}}" if contest.is_ranked else "X" if rank else " "
    return beside(contest, label, f"[{box}] ")


def beside(contest: Contest, text: str, lead: str = "") -> Line:
    """A line in the contest's list."""
    return Line(text, lead, is_on_right=runs_leftwards(contest.name))


def _in_rows(keys: Iterable[str]) -> list[str]:
    """No key is parted from what it does."""
    rows: list[str] = []
    for key in keys:
        if rows and cell_len(joined := f"{rows[-1]}  {key}") <= COLUMNS:
            rows[-1] = joined
        else:
            rows.append(key)
    return rows


class Reading(VerticalScroll, inherit_bindings=False):
    """Scrolls, and leaves the left and right keys to the page."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "scroll_up"),
        Binding("down", "scroll_down"),
        Binding("pageup", "page_up"),
        Binding("pagedown", "page_down"),
    ]


class Choices(OptionList):
    """Its cursor is a character, so that it shows on any terminal."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "select")]

    def __init__(self, labels: Iterable[Line]) -> None:
        self._labels, self._cursor = list(labels), 0
        super().__init__(*map(self._prompt, range(len(self._labels))))

    def relabel(self, index: int, label: Line) -> None:
        if self._labels[index] != label:
            self._labels[index] = label
            self.replace_option_prompt_at_index(index, self._prompt(index))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        before, self._cursor = self._cursor, event.option_index
        for index in (before, self._cursor):
            self.replace_option_prompt_at_index(index, self._prompt(index))

    def _prompt(self, index: int) -> Content:
        label, cursor = self._labels[index], "> " if index == self._cursor else "  "
        return plain(label._replace(lead=cursor + label.lead))


class Page(Screen[Answer]):
    """Ends with the answer of the key that was pressed. The banner says where the ballot stands."""

    ALLOW_SELECT: ClassVar[bool] = False

    def __init__(
        self,
        banner: str,
        keys: Iterable[str],
        answers: Mapping[str, Answer],
        *body: Widget,
        idle_s: float | None = None,
        classes: str = "",
    ) -> None:
        super().__init__(classes=classes)
        self._banner, self._keys, self._answers, self._body = banner, _in_rows(keys), answers, body
        self._other_languages = ""
        self._note = machine_note()
        self._idle_s = idle_s
        self._idle_timer: Timer | None = None
        self._is_answered = False

    def offering(self, languages: Iterable[str]) -> Self:
        """Names them in the banner's edge, beside the key that answers LANGUAGE."""
        self._other_languages = f"[{_LANGUAGE_KEY.upper()}] {' · '.join(map(as_drawn, languages))}"
        self._answers = {**self._answers, _LANGUAGE_KEY: Answer.LANGUAGE}
        return self

    def body(self) -> Iterable[Widget]:
        return self._body

    def compose(self) -> ComposeResult:
        banner = Static(plain(self._banner), id="banner")
        banner.border_title = Content(as_drawn(self._note))
        banner.border_subtitle = Content(printable(self._other_languages))
        yield banner
        yield Vertical(*self.body(), id="body")
        yield Static(id="message")
        yield Static(plain(*self._keys), id="keys")

    def on_mount(self) -> None:
        self.restart_idle_timer()

    def on_key(self, event: events.Key) -> None:
        if (answer := self._answers.get(event.key.lower())) is not None:
            event.stop()
            # Behind the keys before it, whose bindings the app has yet to run.
            self.app.call_later(self.answer, answer)

    def restart_idle_timer(self) -> None:
        if self._idle_timer is not None:
            self._idle_timer.stop()
        if self._idle_s is not None:
            self._idle_timer = self.set_timer(self._idle_s, lambda: self.answer(Answer.IDLE))

    def answer(self, answer: Answer) -> None:
        """Only the first counts, however fast the keys come."""
        if not self._is_answered:
            self._is_answered = True
            self.dismiss(answer)

    def tell(self, message: str) -> None:
        self.query_one("#message", Static).update(plain(message))
