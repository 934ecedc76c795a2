"""Results as CSV that a spreadsheet shows, and never runs."""

import csv
import io
from collections.abc import Iterator

from ballotmesh.counting import Outcome
from ballotmesh.roles.officer.count.proceedings import Proceedings
from ballotmesh.roles.officer.count.results import Results
from ballotmesh.support.spreadsheet import inert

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
    "party",
    "carried",
    "vacant_seats",
    "unresolved_seats",
    "blank",
    "over_votes",
    "weight",
    "roll_weight",
    "turnout_met",
)
_ANSWERS = {True: "yes", False: "no", None: ""}


def results_csv(proceedings: Proceedings) -> bytes:
    """A meeting's has the poll's number in a first column."""
    table = io.StringIO()
    writer, counted = csv.writer(table), proceedings.counted
    first = 1 if counted[0][0].is_lone else 0
    writer.writerow(("poll", *_HEADER)[first:])
    for election, results in counted:
        writer.writerows((election.number, *row)[first:] for row in _rows(results))
    # Without a byte-order mark, Excel takes UTF-8 for the local code page.
    return table.getvalue().encode("utf-8-sig")


def _figure(outcome: Outcome, votes: int | None) -> str:
    return "" if votes is None else outcome.amount(votes).replace(",", "")


def _rows(results: Results) -> Iterator[tuple[object, ...]]:
    for outcome in results.contests:
        contest = outcome.contest
        over_votes = results.over_votes[contest.id]
        blank = outcome.unused_marks(over_votes)
        for standing in outcome.standings:
            yield (
                inert(contest.id),
                inert(contest.name),
                contest.seats,
                outcome.ballots,
                inert(standing.selection.id),
                inert(standing.selection.name),
                _figure(outcome, standing.votes),
                f"{standing.percent:.2f}",
                standing.status,
                inert(standing.selection.party),
                _ANSWERS[outcome.carried],
                outcome.vacant,
                outcome.unresolved,
                _figure(outcome, blank),
                over_votes,
                _figure(outcome, outcome.weight),
                _figure(outcome, outcome.roll_weight),
                _ANSWERS[outcome.is_turnout_met if contest.turnout else None],
            )
