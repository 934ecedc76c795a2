"""`ballotmesh results`, and how every command shows them."""

import argparse
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.arguments import Commands, add_command, add_folder
from ballotmesh.apps.cli.output import Output

if TYPE_CHECKING:
    from ballotmesh.roles.officer.count.results import Results

_BAR_WIDTH = 20
_LEAST_STATUS_WIDTH = 4


def register(commands: Commands) -> None:
    add_folder(add_command(commands, "results", "show the result of a counted election", run))


def run(arguments: argparse.Namespace, output: Output) -> None:
    from ballotmesh.roles.officer.count.results import results_of
    from ballotmesh.roles.officer.election import Election

    with Election(arguments.folder) as election:
        results = results_of(election)
    show_results(results, output)
    output.result(results_as_json(results) | outcomes_as_json(results))


def results_as_json(results: "Results") -> dict[str, object]:
    from ballotmesh import counting

    return {
        "totals": results.totals,
        "outcomes": counting.outcomes_as_json(results.contests),
        "cast": results.turnout.cast,
        "challenged": results.turnout.challenged,
        "missing": results.missing,
    }


def outcomes_as_json(results: "Results") -> dict[str, object]:
    """The further detail that `count` and `results` give."""
    contests = {
        outcome.contest.id: {
            "ballots": outcome.ballots,
            "wins": [selection.id for selection in outcome.elected],
            "tied": [selection.id for selection in outcome.tied],
            "unresolved": outcome.unresolved,
            "blank": outcome.unused_marks(over_votes),
            "over_votes": over_votes,
        }
        for outcome in results.contests
        for over_votes in (results.over_votes[outcome.contest.id],)
    }
    return {"contests": contests, "wrong_shares": results.wrong}


def show_results(results: "Results", output: Output) -> None:
    for outcome in results.contests:
        contest, standings = outcome.contest, outcome.standings
        kind = "a motion" if contest.is_motion else f"seats: {contest.seats}"
        output.say()
        output.say(f"{contest.name} ({kind}; ballots: {outcome.ballots:,})")
        status_width = max(_LEAST_STATUS_WIDTH, *(len(standing.status) for standing in standings))
        for standing in standings:
            bar = "#" * round(standing.percent * _BAR_WIDTH / 100)
            output.say(
                f"  {bar:.<{_BAR_WIDTH}} {standing.votes:>7,} {standing.percent:5.1f}%"
                f"  {standing.status:<{status_width}}  {standing.selection.label}"
            )
        output.say(f"  {results.blanks(outcome)}")
        output.say_all(f"  {sentence}" for sentence in results.decision(outcome))
    output.say()
    output.say(
        f"Ballots: {results.turnout.cast:,} cast, {results.turnout.challenged:,} challenged."
    )
    output.say_all(results.notes)
    for number in results.missing:
        deed = "signed a wrong share" if number in results.wrong else "was missing"
        output.say(f"Guardian {number} {deed}; the others made up for it from their backups.")
