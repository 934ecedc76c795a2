"""What the voter sees. No banner but the receipt's says that a ballot is cast."""

from collections.abc import Iterable
from typing import ClassVar

import segno
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList, Static

from ballotmesh.apps.kiosk.pages import Answer, Choices, Page, plain
from ballotmesh.model.manifest import Contest, PlainBallot, Selection, Style
from ballotmesh.model.manifest.describing import describe_rules
from ballotmesh.protocol.qr_codes import tracking_qr
from ballotmesh.protocol.tracking import WORDS, tracking_words
from ballotmesh.roles.booth.paper import BallotPaper

# After this long without a key, a ballot is dropped, so that the next person cannot cast it.
IDLE_S = 300.0
_LEAVE = {"escape": Answer.LEAVE}


class _Reading(VerticalScroll, inherit_bindings=False):
    """Scrolls, and leaves the left and right keys to the page."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "scroll_up"),
        Binding("down", "scroll_down"),
        Binding("pageup", "page_up"),
        Binding("pagedown", "page_down"),
    ]


class MarkingPage(Page):
    AUTO_FOCUS = "Choices"

    def __init__(self, paper: BallotPaper, index: int) -> None:
        contests = paper.style.contests
        answers = {"right": Answer.NEXT, "n": Answer.NEXT, **_LEAVE}
        back = "[B] Back  " if index else ""
        if back:
            answers |= {"left": Answer.BACK, "b": Answer.BACK}
        super().__init__(
            f"MARK YOUR BALLOT: {index + 1} of {len(contests)}",
            f"[↑↓] Move  [Space] Mark, unmark  [N] Next  {back}[Esc] Leave",
            answers,
            idle_s=IDLE_S,
        )
        self._paper, self._contest = paper, contests[index]

    def body(self) -> Iterable[Widget]:
        yield _Reading(*_wording(self._contest), *_background(self._contest))
        yield Static(self._instruction(), id="instruction")
        yield Choices(map(self._label, self._contest.selections))

    def on_screen_resume(self) -> None:
        self.call_after_refresh(self._point_to_the_rest)

    def _point_to_the_rest(self) -> None:
        if self.query_one(_Reading).max_scroll_y:
            self.tell("The question goes on. Press Tab and ↓ to read it, and Tab again to mark.")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        contest = self._contest
        before = set(self._paper.marked(contest))
        if not self._paper.toggle(contest, contest.selections[event.option_index]):
            self.tell(f"You can mark only {contest.limit}. To change your mind, unmark one first.")
            return
        for selection in before ^ set(self._paper.marked(contest)):
            index = contest.selections.index(selection)
            self.query_one(Choices).relabel(index, self._label(selection))
        self.query_one("#instruction", Static).update(self._instruction())
        self.tell("")

    def _instruction(self) -> Content:
        limit, choices = self._contest.limit, len(self._contest.selections)
        allowed = "one" if limit == 1 else f"up to {limit}"
        marked = len(self._paper.marked(self._contest))
        return plain(f"Mark {allowed} of these {choices}. You have marked {marked}.")

    def _label(self, selection: Selection) -> str:
        is_marked = selection in self._paper.marked(self._contest)
        return f"[{'X' if is_marked else ' '}] {selection.label}"


def review_page(paper: BallotPaper) -> Page:
    return Page(
        "CHECK YOUR BALLOT. It is not cast yet.",
        "[Enter] This is right: encrypt it  [B] Back  [↑↓] Scroll  [Esc] Leave",
        {"enter": Answer.NEXT, "left": Answer.BACK, "b": Answer.BACK, **_LEAVE},
        _marks(paper.style, paper.as_ballot("")),
        idle_s=IDLE_S,
    )


def decision_page(code: bytes) -> Page:
    """Enter does nothing here, so that a key held down decides nothing."""
    advice = (
        "Scan the code, or note all 16 words.",
        "",
        "C casts your ballot. Until you press it, you have not voted.",
        "",
        "T tests the booth instead: this ballot is opened in public and not counted, and you "
        "mark a new one.",
    )
    return _warning(
        "NOT CAST YET. Your ballot is encrypted. Press C to cast it.",
        "[C] Cast my ballot  [T] Test (challenge) it instead  [Esc] Leave",
        {"c": Answer.CAST, "t": Answer.CHALLENGE, **_LEAVE},
        _code(code, advice),
    )


def receipt_page(code: bytes) -> Page:
    advice = (
        "Thank you. Your ballot is safely stored.",
        "",
        "This is the same code as before. When the results are published, look it up to see that "
        "your ballot was counted. It does not show how you voted.",
    )
    return Page(
        "YOUR BALLOT IS CAST",
        "[F] Finish",
        {"f": Answer.NEXT},
        _code(code, advice),
        idle_s=IDLE_S,
        classes="done",
    )


def challenged_page(style: Style, opened: PlainBallot) -> Page:
    advice = (
        "That ballot will not be counted. The booth says that it held the marks below. The real "
        "test comes with the results: look up its code, and it must show what you marked."
    )
    return _warning(
        "TESTED, NOT CAST. You have not voted yet.",
        "[Enter] Mark a new ballot  [↑↓] Scroll  [Esc] Leave",
        {"enter": Answer.NEXT, **_LEAVE},
        Static(plain(advice, "")),
        _marks(style, opened),
    )


def trouble_page(cause: str, way_on: str) -> Page:
    return _warning(
        "NOT CAST. The ballot could not be stored. Call the clerk.",
        f"[Enter] {way_on}  [Esc] Leave",
        {"enter": Answer.NEXT, **_LEAVE},
        Static(plain(cause)),
    )


def leaving_page() -> Page:
    return _warning(
        "LEAVE WITHOUT VOTING?",
        "[B] Back to my ballot  [L] Leave without voting",
        {"b": Answer.BACK, "escape": Answer.BACK, "l": Answer.LEAVE},
        Static(plain("Your ballot has not been cast. If you leave, it is thrown away.")),
    )


def _warning(banner: str, keys: str, answers: dict[str, Answer], *body: Widget) -> Page:
    return Page(banner, keys, answers, *body, idle_s=IDLE_S, classes="warning")


def _wording(contest: Contest) -> Iterable[Static]:
    yield Static(plain(contest.name), classes="heading")
    for wording in filter(None, (contest.title, contest.text)):
        yield Static(plain(*wording.splitlines()))


def _background(contest: Contest) -> Iterable[Static]:
    """How it is decided, and what its candidates say."""
    for rule in describe_rules(contest):
        yield Static(plain(rule))
    for selection in contest.selections:
        if selection.statement:
            yield Static(plain("", f"{selection.label} says:", *selection.statement.splitlines()))


def _marks(style: Style, ballot: PlainBallot) -> Widget:
    def lines(contest: Contest) -> Iterable[Static]:
        names = [one.label for one in contest.selections if one.id in ballot.marks[contest.id]]
        unused = contest.limit - len(names)
        note = [f"(unused marks: {unused})" if names else "(no vote)"] if unused else []
        yield from _wording(contest)
        yield Static(plain(*(f"[X] {name}" for name in names), *note), classes="marks")

    return _Reading(*(line for contest in style.contests for line in lines(contest)))


def _code(code: bytes, advice: Iterable[str]) -> Widget:
    cells = [f"{number:>2} {word:<12}" for number, word in enumerate(tracking_words(code), 1)]
    rows = map("".join, zip(cells[: WORDS // 2], cells[WORDS // 2 :], strict=True))
    return Horizontal(
        Static(plain(*half_blocks(tracking_qr(code))), id="qr"),
        Vertical(Static(plain(*rows), id="words"), Static(plain(*advice))),
    )


def half_blocks(qr: segno.QRCode) -> list[str]:
    """Two modules to a character. The light ones are drawn, for white on black."""
    rows = [list(row) for row in qr.matrix_iter()]
    rows.append([0] * len(rows[0]))
    return [
        "".join("█▄▀ "[upper + 2 * lower] for upper, lower in zip(*pair, strict=True))
        for pair in zip(rows[::2], rows[1::2], strict=False)
    ]
