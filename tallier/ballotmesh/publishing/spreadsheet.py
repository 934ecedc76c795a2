"""Results as CSV that a spreadsheet shows, and never runs."""

import csv
import io
import re

from ballotmesh.election import Results
from ballotmesh.spelling import fold
from ballotmesh.text import printable

_HEADER = (
    "contest_id",
    "contest",
    "seats",
    "ballots",
    "selection_id",
    "choice",
    "votes",
    "percent",
    "outcome",
)
_FORMULA_STARTS = ("=", "+", "-", "@")
# A spreadsheet that expects semicolons begins a new cell here, whatever the quotes say.
_AFTER_SEMICOLON = re.compile(r'(?<=;)(?=[\s"]*[=+\-@])')


def inert(text: str) -> str:
    """With an apostrophe wherever a spreadsheet could see the start of a formula."""
    text = _AFTER_SEMICOLON.sub("'", printable(text))
    return f"'{text}" if fold(text).startswith(_FORMULA_STARTS) else text


def results_csv(results: Results) -> bytes:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(_HEADER)
    for result in results.contests:
        contest = result.contest
        for standing in result.standings:
            writer.writerow(
                (
                    inert(contest.id),
                    inert(contest.name),
                    contest.seats,
                    result.ballots,
                    inert(standing.selection.id),
                    inert(standing.selection.name),
                    standing.votes,
                    f"{standing.percent:.2f}",
                    standing.outcome,
                )
            )
    # Without a byte-order mark, Excel takes UTF-8 for the local code page.
    return table.getvalue().encode("utf-8-sig")
