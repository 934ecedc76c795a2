"""A meeting that is still going on, with a number in every state that its site must own up to."""

from helpers.known_meetings import KnownMeeting
from helpers.paths import PROJECT
from helpers.published_election import MARKUP

from ballotmesh.model.manifest import PlainBallot, load_agenda, motion_draft
from ballotmesh.roles.officer.intake.casting import cast_ballots
from ballotmesh.roles.officer.meeting.abandoning import abandon
from ballotmesh.roles.officer.polling.box import BallotBox, new_device
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.suites import BallotState

FLOOR_TEXT = f"That {MARKUP} be struck out.\n\nAnd that is all."


def hold_meeting(folder):
    """Polls 1, 4 and 5 are counted, 2 was abandoned, 3 failed, 6 is unknown and 7 has no key yet.

    Returns the folder, and ballots' codes by their poll's number or as "challenged".
    """
    accounts, hives, elections = load_agenda(PROJECT / "examples/meeting.toml").items
    hives.contests[0].turnout, codes = "4", {}
    with KnownMeeting(folder, 4, 2) as meeting:
        floor = motion_draft(FLOOR_TEXT, name="From the floor", turnout="5")
        meeting.count(_voted(meeting.open(hives), codes, 0, 0, 0, 0, 1, 1, 2))
        dropped = _voted(meeting.open(floor), codes, 0, 1)
        close_box(dropped)
        dropped.store.count.add_approval(1, bytes(64))
        abandon(dropped)
        meeting.begin_poll(meeting.agenda.add(floor), meeting.panel.members)
        again = _voted(meeting.open(floor, members=(1, 3, 4)), codes, 0, 0, 0)
        codes["challenged"] = _challenge(again)
        meeting.count(again, present=(1, 3))
        meeting.count(_elect(meeting.open(elections)))
        meeting.begin_poll(meeting.agenda.add(motion_draft("Lost.")), meeting.panel.members, 6)
        meeting.agenda.add(accounts)
    return folder, codes


def _voted(election, codes, *choices):
    (contest,), style = election.manifest.contests, next(iter(election.manifest.styles))
    ballots = [
        PlainBallot(f"b{at}", style, {contest.id: frozenset([contest.selections[choice].id])})
        for at, choice in enumerate(choices)
    ]
    cast_ballots(election, lambda: ballots, "a test")
    codes[election.number] = next(iter(election.store.box.codes()))[0]
    return election


def _challenge(election):
    scheme, device = election.scheme, new_device("hall")
    nonce, seed = scheme.new_nonce(), scheme.first_code_seed(device)
    ballot = scheme.encrypt(PlainBallot("spoilt", "everyone", {}), nonce, seed, 1)
    BallotBox(election).deposit_from(device, ballot, BallotState.CHALLENGED, "a booth", nonce)
    return ballot.code


def _elect(election):
    ballots = [
        PlainBallot(
            f"b{at}",
            style.id,
            {c.id: frozenset([c.selections[choice].id]) for c in style.contests},
        )
        for at, (group, choice) in enumerate(
            [("east plots", 0)] * 3 + [("WEST plots", 0), ("West plots", 1)]
        )
        for style in (election.manifest.style_for_group(group),)
    ]
    cast_ballots(election, lambda: ballots, "a test")
    return election
