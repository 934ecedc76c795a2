"""What the clerk sees, and what a voter sees of a booth that is locked."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from ballotmesh.apps.kiosk.pages import Answer, Choices, Page
from ballotmesh.apps.kiosk.text import Line, plain
from ballotmesh.model.manifest import Manifest
from ballotmesh.protocol.tracking import tracking_words
from ballotmesh.roles.booth.check_in import CheckInStore
from ballotmesh.roles.booth.languages import Languages, machine_note
from ballotmesh.roles.booth.stores import Admission, BallotStore
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.fingerprints import fingerprint_text
from ballotmesh.support.language import _

_IDLE_S = 60.0
_WORDS_SHOWN = 4
# More would push the clerk's field off the screen.
_MOST_REQUESTS = 6


class CodePage(Page):
    """Asks until `accept` takes what was typed, and shows why it did not."""

    def __init__(
        self, banner: str, lines: Sequence[str], accept: Callable[[str], None], *, may_leave: bool
    ) -> None:
        keys = ["[Enter] Go on", *(["[Esc] Close the booth"] if may_leave else [])]
        answers = {"escape": Answer.LEAVE} if may_leave else {}
        super().__init__(banner, keys, answers, Static(plain(*lines)), Input(password=True))
        self._accept = accept

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.input.clear()
        if not event.value:
            return
        try:
            self._accept(event.value)
        except BallotmeshError as error:
            self.tell(str(error))
        else:
            self.answer(Answer.NEXT)


class ClerkPage(Page):
    """Answers NEXT once `admission` is chosen."""

    KEYS = "[↑↓] Move  [Enter] Release for one voter  [Esc] Lock  [Q] Close the booth"
    LEAVING_KEY = "q"

    def __init__(self, store: BallotStore, news: str) -> None:
        answers = {"escape": Answer.BACK, self.LEAVING_KEY: Answer.LEAVE}
        super().__init__("FOR THE CLERK", [self.KEYS], answers, idle_s=_IDLE_S)
        self._lines = (*describe_contents(store), news)
        self._styles = [
            style.id for style in store.scheme.manifest.styles.values() if style.contests
        ]
        self.admission: Admission | None = None

    def body(self) -> Iterable[Widget]:
        yield Static(plain(*self._lines), id="instruction")
        if len(self._styles) == 1:
            yield Choices([Line("Release the booth for one voter")])
        else:
            yield Choices(Line(f"Release with the ballot: {name}") for name in self._styles)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.admission = Admission(self._styles[event.option_index])
        self.answer(Answer.NEXT)


class CheckInPage(ClerkPage):
    """The clerk types who the voter is, reads who that is, and presses Enter once more."""

    KEYS = "[Enter] Look up, then release  [Esc] Lock  [Ctrl-Q] Close the booth"
    LEAVING_KEY = "ctrl+q"

    def __init__(self, store: CheckInStore, news: str) -> None:
        super().__init__(store, news)
        self._store = store
        self._shown = ""

    def body(self) -> Iterable[Widget]:
        yield Static(plain(*self._lines, "The member's number or name:"), id="instruction")
        yield Input()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            admission, notes = self._store.look_up(event.value)
        except BallotmeshError as error:
            self._shown = ""
            self.tell(str(error))
            return
        if admission.member == self._shown:
            self.admission = admission
            self.answer(Answer.NEXT)
            return
        self._shown = admission.member
        self.tell(notes)


def clerk_page(store: BallotStore, news: str) -> ClerkPage:
    return CheckInPage(store, news) if isinstance(store, CheckInStore) else ClerkPage(store, news)


def locked_page(
    manifest: Manifest, languages: Languages, news: str, unlock: Callable[[str], None]
) -> Page:
    """The same after every voter. It asks for the clerk in each language that the booth has."""
    notes: dict[str, str] = {}
    for tag in (languages.default, *languages.offered[:_MOST_REQUESTS]):
        with languages.speaking(tag):
            notes[_("LOCKED. Please ask the clerk to let you vote.")] = machine_note()
    banner, *others = notes
    about_others = " ".join(filter(None, map(notes.get, others)))
    title = manifest.in_language(languages.default).title
    lines = [*others, about_others, "", title, "", *filter(None, [news]), "Clerk's code:"]
    return CodePage(banner, lines, unlock, may_leave=False)


def order_page() -> Page:
    """Answers NEXT if the terminal left the digits in the order in which they came."""
    lines = (
        "The ballot has text that runs from right to left, and terminals differ in what they do "
        "with it. Look at the two digits below, and press the one that is on the LEFT.",
        "",
        "        \N{ARABIC LETTER AIN}   1   2   \N{ARABIC LETTER AIN}",
    )
    answers = {"1": Answer.NEXT, "2": Answer.BACK}
    return Page("SET UP THE BOOTH", ["Press the digit on the left"], answers, Static(plain(*lines)))


def describe_election(store: BallotStore) -> list[str]:
    certificate, title = store.certificate, store.scheme.manifest.title
    what = "election's key"
    if certificate.panel:
        title, what = f"Poll {certificate.charter.poll}: {title}", "panel's fingerprint"
    return [
        title,
        "",
        f"The {what} must be the one in the signed minutes:",
        fingerprint_text(certificate.pinned_fingerprint),
    ]


def describe_contents(store: BallotStore) -> list[str]:
    contents = store.contents()
    lines = [
        f"Ballots from this booth: {contents.cast:,} cast, {contents.challenged:,} challenged."
    ]
    if last := contents.last_cast:
        words = " ".join(tracking_words(last.code)[:_WORDS_SHOWN])
        time = datetime.fromtimestamp(last.timestamp)
        lines.append(f"The last cast: {time:%H:%M}, with the code {words} ...")
    return lines
