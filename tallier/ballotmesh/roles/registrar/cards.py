"""Return-code cards, to print and post. Nothing else ever holds a member's return codes."""

from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from ballotmesh.model.manifest import Contest, Manifest, Selection, Style
from ballotmesh.protocol.return_codes import COLUMNS, Codebook, code_text
from ballotmesh.roles.registrar.addressee import Addressee
from ballotmesh.roles.registrar.stationery import Phrase, Stationery
from ballotmesh.support.language import speaking
from ballotmesh.support.templates import load_template

CARDS_PATTERN = "cards-*.html"
# Few enough for a browser to print at once. A card's own text takes as much room as 40 rows.
_ROWS_IN_FILE, _ROWS_OF_TEXT = 20_000, 40


class _Table(NamedTuple):
    """Each row has a code for each column."""

    name: Phrase
    question: Phrase
    # In the member's language and in the main one, since the page may be read in either.
    choices: list[tuple[Phrase, Phrase, list[str]]]
    counts: list[tuple[int, list[str]]]


class Cards:
    """In files of their own, so that whoever sends the letters need never see a card."""

    def __init__(
        self,
        folder: Path,
        stationery: Stationery,
        manifest: Manifest,
        *,
        keeps_letter: bool = False,
    ) -> None:
        self._folder, self._stationery, self._manifest = folder, stationery, manifest
        self._codebook = Codebook(manifest)
        self._cards: list[Markup] = []
        self._files = self._rows = 0
        self._sheets = load_template(Path(__file__).with_name("cards.html.j2"))
        self._card = load_template(
            Path(__file__).with_name("card.html.j2"),
            stationery=stationery,
            keeps_letter=keeps_letter,
            ballots=range(1, COLUMNS + 1),
        )

    def add(self, addressee: Addressee, style: Style, secret: bytes) -> None:
        member, stationery = addressee.member, self._stationery
        ballot = stationery.translated(self._manifest, member)
        own = ballot.styles[style.id]
        contests = zip(own.summed_contests, style.summed_contests, strict=True)
        tables = [self._table(contest, original, secret) for contest, original in contests]
        with speaking(*stationery.languages_of(member)):
            card = self._card.render(
                addressee=addressee,
                title=stationery.title_for(member),
                ballot_language=ballot.language,
                tables=tables,
                without_codes=map(_name, own.mixed_contests),
            )
        self._cards.append(Markup(card))
        self._rows += _ROWS_OF_TEXT + sum(len(one.choices) + len(one.counts) for one in tables)
        if self._rows >= _ROWS_IN_FILE:
            self.flush()

    def flush(self) -> None:
        if not self._cards:
            return
        self._files += 1
        with speaking(*self._stationery.fallbacks):
            page = self._sheets.render(cards=self._cards, title=self._stationery.public.title)
        (self._folder / CARDS_PATTERN.replace("*", f"{self._files:04}")).write_text(page, "utf-8")
        self._cards, self._rows = [], 0

    def _table(self, contest: Contest, original: Contest, secret: bytes) -> _Table:
        table = _Table(_name(contest), Phrase(contest.title, contest.language_of("title")), [], [])
        for row, codes in self._codebook.table(secret, contest).items():
            if row.selection:
                same = original.selections[original.positions[row.selection.id]]
                labels = _label(row.selection), _label(same)
                table.choices.append((*labels, list(map(code_text, codes))))
            else:
                table.counts.append((row.marks, list(map(code_text, codes))))
        return table


def _name(contest: Contest) -> Phrase:
    return Phrase(contest.name, contest.language_of("name"))


def _label(choice: Selection) -> Phrase:
    return Phrase(choice.label, choice.language_of("name"))
