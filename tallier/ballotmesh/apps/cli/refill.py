"""`ballotmesh refill`: takes back from watchers the ballots that a backup lacked."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ballotmesh.apps.cli.arguments import Commands, add_command, add_folder
from ballotmesh.apps.cli.output import Output
from ballotmesh.apps.cli.status import show_folder
from ballotmesh.support.spelling import counted

if TYPE_CHECKING:
    from ballotmesh.roles.officer.polling.replay import Replayed
    from ballotmesh.roles.watcher.copied_polls import CopiedPolls


def register(commands: Commands) -> None:
    summary = "give a restored folder the ballots that watchers have and it lacks"
    parser = add_command(commands, "refill", summary, run)
    add_folder(parser)
    parser.add_path("copies", "COPY", "a watcher's copy.sqlite, or its folder", nargs="+")


def run(arguments: argparse.Namespace, output: Output) -> int:
    from ballotmesh.roles.officer.recovery.refilling import opened_copies

    with opened_copies(arguments.copies) as copies:
        return show_folder(arguments.folder, output, take_copies(arguments.folder, copies, output))


def take_copies(folder: Path, copies: "Sequence[CopiedPolls]", output: Output) -> dict[str, object]:
    """Returns the JSON's part."""
    from ballotmesh.roles.officer.meeting import Meeting
    from ballotmesh.roles.officer.recovery.refilling import refill

    is_meeting, refilled = Meeting.exists(folder), []
    for poll, taken in refill(folder, copies, output.progress).items():
        output.say(f"{f'Poll {poll}: ' if is_meeting else ''}{' '.join(_sentences(taken))}")
        refilled.append({"poll": poll, **taken._asdict()})
    output.say(
        "A log has no test ballots or closing times. Cast each booth's file again, and "
        "see that the times and the open polls are right before you serve."
    )
    return {"refilled": refilled}


def _sentences(taken: "Replayed") -> Iterator[str]:
    yield f"{counted(taken.ballots, 'ballot')} came back from the watchers."
    if taken.paper:
        yield f"Of those, {taken.paper:,} came on paper: do not cast their files again. If you had"
        yield "cast more, withdraw the batch that they now make, and then cast its files again."
    if taken.paper_left_out:
        paper = counted(taken.paper_left_out, "paper ballot")
        yield f"Cast the files of {paper} again, unless you have since the restore."
    if taken.cast_again:
        yield f"{counted(taken.cast_again, 'ballot')} stayed out, whose voters have voted since."
    if taken.too_late:
        yield f"It is closed here WITHOUT {counted(taken.too_late, 'ballot')} that they have."
        yield "Let a watcher copy this closed log, and restore a backup from before the close"
        yield "with --watcher for every copy."
    if taken.was_counted:
        yield "It is COUNTED here, though a watcher saw it abandoned. Its record fails an audit"
        yield "with that copy. Tell the meeting."
    elif taken.is_abandoned:
        yield "It had been abandoned, and is never counted."
    if taken.is_closed:
        yield "It had closed. If a holder has its box, `ballotmesh recover` that before anything"
        yield "else. If none has, close it again."
