"""What the agenda says about the chosen item: where it stands, and what to do or read out."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.text import Text

from ballotmesh.apps.console.dialogs.watchers import alone_lines
from ballotmesh.apps.console.meeting import wording
from ballotmesh.apps.console.text import bar, counted, plain, words_line
from ballotmesh.apps.console.widgets.guardian_table import troubles
from ballotmesh.model.manifest import Manifest
from ballotmesh.model.manifest.describing import (
    describe_selection,
    describe_write_ins,
    proofread_contest,
    proofread_selection,
)
from ballotmesh.roles.officer.election import Phase
from ballotmesh.roles.officer.meeting.agenda import Item
from ballotmesh.roles.officer.meeting.snapshot import MeetingSnapshot, PollSnapshot
from ballotmesh.roles.officer.session import GuardianView

_BAR_COLUMNS = 20


def ballot_lines(manifest: Manifest) -> Iterator[str | Text]:
    for contest in manifest.contests:
        seats = "" if contest.is_motion else f" ({counted(contest.seats, 'seat')})"
        yield Text.assemble(plain(contest.name, "bold"), seats)
        yield from proofread_contest(contest)
        choices = *map(describe_selection, contest.selections), *describe_write_ins(contest)
        if len(manifest.languages) == 1:
            yield "   ".join(f"○ {choice}" for choice in choices)
            continue
        for choice, selection in zip_longest(choices, contest.selections):
            yield f"○ {choice}"
            yield from proofread_selection(selection) if selection else ()
    yield from wording.conditions(manifest)


def item_lines(meeting: MeetingSnapshot, item: Item, holders_cue: str) -> Iterator[str | Text]:
    """All but the bars of a result."""
    poll = meeting.poll_of(item)
    if meeting.work.keying == item.number:
        doing = "making its key" if meeting.work.views else "being called"
        yield plain(f"The boards are {doing}. The holders need do nothing.", "bold")
        yield from _progress(meeting.work.views)
        return
    if poll is None:
        for number in item.polls:
            yield f"As poll {number} it {_ENDINGS[meeting.polls[number].phase]}."
        yield from ballot_lines(item.manifest)
        if meeting.panel is None or meeting.awaits_roll:
            lack = "the roll has come (F4)" if meeting.panel else "there is a panel (F1)"
            yield f"It can be put to the vote once {lack}."
        return
    if trouble := meeting.work.troubles.get(poll.number):
        first, *rest = trouble.split("\n")
        yield plain(f"! Poll {poll.number} is held up: {first}", "bold")
        yield from rest
    yield from poll.withdrawn
    if poll.phase is Phase.VOTING:
        yield from _voting(meeting, poll)
    elif poll.phase is Phase.CLOSED:
        yield from _closed(meeting, poll, holders_cue)
    elif poll.results:
        yield from _counted(poll)
    else:
        state = "is ready to open" if poll.phase is Phase.READY else "has no key yet"
        yield plain(f"Poll {poll.number} {state}.", "bold")
        yield from ballot_lines(poll.manifest)


_ENDINGS = {
    Phase.VOID: "got no key",
    Phase.FAILED: "got no key",
    Phase.ABANDONED: "was abandoned",
}


def _voting(meeting: MeetingSnapshot, poll: PollSnapshot) -> Iterator[str | Text]:
    if poll.awaits_registrar:
        yield plain(f"Poll {poll.number} takes no more votes, and waits for the registrar.", "bold")
        yield "Is `ballotmesh registrar attend` running? If not, take the registrar's roll by file."
    elif poll.is_closing:
        yield plain(f"The registrar has ended the voting in poll {poll.number}.", "bold")
        yield "Cast any file that is still to come, and close the poll."
    else:
        yield plain(f"Poll {poll.number} is open. Announce its number.", "bold")
    for turnout in poll.turnout:
        if len(poll.turnout) > 1:
            yield plain(turnout.contest.name, "bold")
        first, *rest = wording.turnout_lines(turnout)
        share = wording.turnout_share(turnout)
        yield first if share is None else f"{bar(share, _BAR_COLUMNS)} {first}"
        yield from (plain(line, "" if turnout.is_turnout_met else "bold yellow") for line in rest)
    yield from alone_lines(poll.ballots_here_alone)
    assert meeting.panel is not None
    terms = meeting.panel.terms
    if absent := [
        one.name for one in meeting.panel.serving if one.name not in poll.guardians.values()
    ]:
        yield (
            f"Its key was made without {', '.join(absent)}. The count needs {terms.quorum} of the "
            f"other {len(poll.guardians)}."
        )
    yield ""
    yield from ballot_lines(poll.manifest)


def _closed(meeting: MeetingSnapshot, poll: PollSnapshot, cue: str) -> Iterator[str | Text]:
    assert meeting.panel is not None
    ballots = counted(poll.cast, "ballot")
    if poll.awaits_mixing:
        yield plain(f"Poll {poll.number} has closed with {ballots}. Holders mix them.", "bold")
        yield "Their computers take turns, and ask them nothing. The box then gets its words."
    elif poll.box_words:
        yield plain(
            f"Read out: poll {poll.number} has closed with {ballots}, and the words", "bold"
        )
        yield words_line(poll.box_words)
        yield f"It is counted once {meeting.panel.terms.quorum} holders have approved.{cue}"
    else:
        yield plain(f"Poll {poll.number} is closed. Its ballots are being added up.", "bold")
        return
    yield from poll.mix.lines if poll.mix else ()
    if meeting.work.counting == poll.number:
        yield from _progress(meeting.work.views)
    elif poll.number not in meeting.work.troubles:
        yield "It waits for its turn with the boards."


def _counted(poll: PollSnapshot) -> Iterator[str | Text]:
    assert poll.results is not None
    yield plain(f"Poll {poll.number}. {wording.state_of(poll)}.", "bold")
    yield from poll.results.notes
    for deed, numbers in (
        ("Counted without", poll.results.missing),
        ("! A wrong share was signed by", poll.results.wrong),
        ("! A false shuffle was signed by", poll.results.false_mixers),
    ):
        if numbers:
            yield f"{deed} {', '.join(poll.guardians[number] for number in numbers)}."


def _progress(views: Sequence[GuardianView]) -> Iterator[Text]:
    yield from troubles(views)
    for view in views:
        if not view.trouble:
            steps = f" ({view.done} of {view.total})" if view.total else ""
            yield plain(f"  {view.name} {view.activity}{steps}")
