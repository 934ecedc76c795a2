"""Results as CSV that a spreadsheet shows, and never runs."""

import csv
import io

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
)
_CARRIED = {True: "yes", False: "no", None: ""}


def results_csv(results: Results) -> bytes:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(_HEADER)
    for outcome in results.contests:
        contest = outcome.contest
        over_votes = results.over_votes[contest.id]
        blank = outcome.unused_marks(over_votes)
        for standing in outcome.standings:
            writer.writerow(
                (
                    inert(contest.id),
                    inert(contest.name),
                    contest.seats,
                    outcome.ballots,
                    inert(standing.selection.id),
                    inert(standing.selection.name),
                    standing.votes,
                    f"{standing.percent:.2f}",
                    standing.status,
                    inert(standing.selection.party),
                    _CARRIED[outcome.carried],
                    outcome.vacant,
                    outcome.unresolved,
                    blank,
                    over_votes,
                )
            )
    # Without a byte-order mark, Excel takes UTF-8 for the local code page.
    return table.getvalue().encode("utf-8-sig")
