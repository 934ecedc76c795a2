"""`ballotmesh results`, and how every command shows them."""

import argparse
from typing import TYPE_CHECKING

from ballotmesh.cli.arguments import Commands, add_command, add_folder
from ballotmesh.cli.output import Output

if TYPE_CHECKING:
    from ballotmesh.election import Results

_BAR_WIDTH = 20


def register(commands: Commands) -> None:
    add_folder(add_command(commands, "results", "show the result of a counted election", run))


def run(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.election import Election, results_of

    with Election(arguments.folder) as election:
        results = results_of(election)
    show_results(results, output)
    output.result(results_as_json(results) | outcomes_as_json(results))
    return 0


def results_as_json(results: "Results") -> dict[str, object]:
    return {
        "totals": results.totals,
        "cast": results.turnout.cast,
        "challenged": results.turnout.challenged,
        "missing": results.missing,
    }


def outcomes_as_json(results: "Results") -> dict[str, object]:
    contests = {
        result.contest.id: {
            "ballots": result.ballots,
            **{
                outcome: [s.selection.id for s in result.standings if s.outcome == outcome]
                for outcome in ("wins", "tied")
            },
        }
        for result in results.contests
    }
    return {"contests": contests, "wrong_shares": results.wrong}


def show_results(results: "Results", output: Output) -> None:
    for result in results.contests:
        output.say()
        output.say(
            f"{result.contest.name} (seats: {result.contest.seats}; ballots: {result.ballots:,})"
        )
        for standing in result.standings:
            bar = "#" * round(standing.percent * _BAR_WIDTH / 100)
            output.say(
                f"  {bar:.<{_BAR_WIDTH}} {standing.votes:>7,} {standing.percent:5.1f}%"
                f"  {standing.outcome:<4}  {standing.selection.name}"
            )
    output.say()
    output.say(
        f"Ballots: {results.turnout.cast:,} cast, {results.turnout.challenged:,} challenged."
    )
    for number in results.missing:
        deed = "signed a wrong share" if number in results.wrong else "was missing"
        output.say(f"Guardian {number} {deed}; the others made up for it from their backups.")
