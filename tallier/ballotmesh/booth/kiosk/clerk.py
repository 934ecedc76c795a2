"""What the clerk sees, and what a voter sees of a booth that is locked."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from textual.widget import Widget
from textual.widgets import Input, OptionList, Static

from ballotmesh.booth.kiosk.pages import Answer, Choices, Page, plain
from ballotmesh.booth.stores import Admission, BallotStore
from ballotmesh.errors import BallotmeshError
from ballotmesh.fingerprints import fingerprint_text
from ballotmesh.tracking import tracking_words

_IDLE_S = 60.0
_WORDS_SHOWN = 4


class CodePage(Page):
    """Asks until `accept` takes what was typed, and shows why it did not."""

    def __init__(
        self, banner: str, lines: Sequence[str], accept: Callable[[str], None], *, may_leave: bool
    ) -> None:
        keys = "[Enter] Go on" + ("  [Esc] Close the booth" if may_leave else "")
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
    """Answers NEXT once `admission` is chosen. A check-in against a roll would be asked here."""

    def __init__(self, store: BallotStore, news: str) -> None:
        super().__init__(
            "FOR THE CLERK",
            "[↑↓] Move  [Enter] Release for one voter  [Esc] Lock  [Q] Close the booth",
            {"escape": Answer.BACK, "q": Answer.LEAVE},
            idle_s=_IDLE_S,
        )
        self._lines = (*describe_contents(store), news)
        self._styles = [
            style.id for style in store.scheme.manifest.styles.values() if style.contests
        ]
        self.admission: Admission | None = None

    def body(self) -> Iterable[Widget]:
        yield Static(plain(*self._lines), id="instruction")
        if len(self._styles) == 1:
            yield Choices(["Release the booth for one voter"])
        else:
            yield Choices(f"Release with the ballot: {name}" for name in self._styles)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.admission = Admission(self._styles[event.option_index])
        self.answer(Answer.NEXT)


def describe_election(store: BallotStore) -> list[str]:
    return [
        store.scheme.manifest.title,
        "",
        "The election's key must be the one in the signed minutes:",
        fingerprint_text(store.certificate.key_fingerprint),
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
