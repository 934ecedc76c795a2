"""What the voter sees. No banner but the receipt's says that a ballot is cast."""

from collections.abc import Iterable

import segno
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Static

from ballotmesh.apps.kiosk.pages import Answer, Page, Reading, beside, line_for, wording
from ballotmesh.apps.kiosk.text import Line, plain
from ballotmesh.model.answers import Answer as Marks
from ballotmesh.model.answers import Choice, WrittenName
from ballotmesh.model.manifest import Contest, PlainBallot, Style
from ballotmesh.protocol.qr_codes import tracking_qr
from ballotmesh.protocol.tracking import WORDS, tracking_words
from ballotmesh.roles.booth.paper import BallotPaper
from ballotmesh.support.language import _

# After this long without a key, a ballot is dropped, so that the next person cannot cast it.
IDLE_S = 300.0
_LEAVE = {"escape": Answer.LEAVE}


def review_page(style: Style, paper: BallotPaper) -> Page:
    return Page(
        _("CHECK YOUR BALLOT. It is not cast yet."),
        [_("[Enter] This is right: encrypt it"), back_key(), _("[↑↓] Scroll"), leaving_key()],
        {"enter": Answer.NEXT, "left": Answer.BACK, "b": Answer.BACK, **_LEAVE},
        _marks(style, paper.as_ballot("")),
        idle_s=IDLE_S,
    )


def decision_page(code: bytes) -> Page:
    """Enter does nothing here, so that a key held down decides nothing."""
    advice = (
        # Translators: This and the next two messages share 9 lines of 40 letters.
        _("Scan the code, or note all 16 words."),
        "",
        _("%(key)s casts your ballot. Until you press it, you have not voted.", key="C"),
        "",
        _(
            "%(key)s tests the booth instead: this ballot is opened in public and not counted, "
            "and you mark a new one.",
            key="T",
        ),
    )
    return _warning(
        _("NOT CAST YET. Your ballot is encrypted. Press %(key)s to cast it.", key="C"),
        [
            _("[%(key)s] Cast my ballot", key="C"),
            _("[%(key)s] Test (challenge) it instead", key="T"),
            leaving_key(),
        ],
        {"c": Answer.CAST, "t": Answer.CHALLENGE, **_LEAVE},
        _code(code, advice),
    )


def receipt_page(code: bytes) -> Page:
    advice = (
        # Translators: This and the next message share 9 lines of 40 letters.
        _("Thank you. Your ballot is safely stored."),
        "",
        _(
            "This is the same code as before. When the results are published, look it up to see "
            "that your ballot was counted. It does not show how you voted."
        ),
    )
    return Page(
        _("YOUR BALLOT IS CAST"),
        [_("[%(key)s] Finish", key="F")],
        {"f": Answer.NEXT},
        _code(code, advice),
        idle_s=IDLE_S,
        classes="done",
    )


def challenged_page(style: Style, opened: PlainBallot) -> Page:
    advice = _(
        "That ballot will not be counted. The booth says that it held the marks below. The real "
        "test comes with the results: look up its code, and it must show what you marked."
    )
    return _warning(
        _("TESTED, NOT CAST. You have not voted yet."),
        [_("[Enter] Mark a new ballot"), _("[↑↓] Scroll"), leaving_key()],
        {"enter": Answer.NEXT, **_LEAVE},
        Static(plain(advice, "")),
        _marks(style, opened),
    )


def trouble_page(cause: str, *, may_retry: bool) -> Page:
    """The cause is for the clerk, and stays in English."""
    return _warning(
        _("NOT CAST. The ballot could not be stored. Call the clerk."),
        [_("[Enter] Try again") if may_retry else _("[Enter] Mark a new ballot"), leaving_key()],
        {"enter": Answer.NEXT, **_LEAVE},
        Static(plain(cause)),
    )


def leaving_page() -> Page:
    return _warning(
        _("LEAVE WITHOUT VOTING?"),
        [_("[%(key)s] Back to my ballot", key="B"), _("[%(key)s] Leave without voting", key="L")],
        {"b": Answer.BACK, "escape": Answer.BACK, "l": Answer.LEAVE},
        Static(plain(_("Your ballot has not been cast. If you leave, it is thrown away."))),
    )


def back_key() -> str:
    return _("[%(key)s] Back", key="B")


def leaving_key() -> str:
    return _("[Esc] Leave")


def _warning(banner: str, keys: list[str], answers: dict[str, Answer], *body: Widget) -> Page:
    return Page(banner, keys, answers, *body, idle_s=IDLE_S, classes="warning")


def _marks(style: Style, ballot: PlainBallot) -> Widget:
    def lines(contest: Contest) -> Iterable[Static]:
        yield from wording(contest)
        yield Static(plain(*_votes_in(contest, ballot)), classes="marks")

    return Reading(*(line for contest in style.contests for line in lines(contest)))


def _votes_in(contest: Contest, ballot: PlainBallot) -> list[Line]:
    answer = ballot.answers.get(contest.id, Marks.marking(ballot.marks.get(contest.id, ())))
    if not answer:
        return [beside(contest, _("(spoiled)") if answer is None else _("(no vote)"))]
    ranks = {choice: number for number, rank in enumerate(answer.ranks, 1) for choice in rank}
    on_paper: list[Choice] = [*contest.positions, *map(WrittenName, answer.written)]
    chosen = sorted((choice for choice in on_paper if choice in ranks), key=ranks.__getitem__)
    lines = [line_for(contest, choice, ranks[choice]) for choice in chosen]
    if contest.is_ranked:
        left = len(contest.positions.keys() - ranks.keys())
        rest = _("(not ranked: %(count)s)", count=left)
    else:
        left = contest.limit - len(chosen)
        rest = _("(unused marks: %(count)s)", count=left)
    return [*lines, beside(contest, rest)] if left else lines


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
