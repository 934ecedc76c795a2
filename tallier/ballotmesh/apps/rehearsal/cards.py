"""Reads the printed return-code cards, and compares them with what a phone opens."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ballotmesh.apps.rehearsal.phone import Sealed
from ballotmesh.model.imports.counting import over_voted_contests
from ballotmesh.model.manifest import PlainBallot
from ballotmesh.protocol.return_codes import COLUMNS, Row, Transfer, code_text, open_codes, rows_of
from ballotmesh.roles.registrar.cards import CARDS_PATTERN
from ballotmesh.suites import BallotScheme

_CODE = re.compile(r"<td[^>]*>(\d{4} \d{4})</td>")

# Its codes, row by row.
Card = Sequence[str]


def read_cards(letters: Path) -> Iterator[Card]:
    """In the order of the letters. A member whose ballot has no codes has no card."""
    for path in sorted(letters.glob(CARDS_PATTERN)):
        yield from map(_CODE.findall, path.read_text("utf-8").split("<article ")[1:])


def matches_card(
    scheme: BallotScheme, card: Card, meant: PlainBallot, sealed: Sealed, transfer: Transfer
) -> bool:
    """As a member checks: from what she meant to choose, in the column of her ballot's number."""
    column = iter(card[sealed.submission.claim.counter - 1 :: COLUMNS])
    shown = open_codes(scheme, sealed.ballot, sealed.nonce, transfer)
    over_voted = over_voted_contests(scheme.manifest, meant)
    for contest in scheme.manifest.styles[meant.style_id].summed_contests:
        marks = () if contest in over_voted else meant.marks.get(contest.id, ())
        held = {Row(None, len(marks)), *(Row(s) for s in contest.selections if s.id in marks)}
        printed = {row: next(column) for row in rows_of(contest)}
        expected = {row: code for row, code in printed.items() if row in held}
        if {row: code_text(code) for row, code in shown[contest.id].items()} != expected:
            return False
    return True
