"""Business that arises during a meeting: motions from the floor, and run-offs."""

import itertools
from collections.abc import Sequence
from string import ascii_uppercase

from ballotmesh.counting.run_off import run_off_draft
from ballotmesh.model.manifest import Draft, DraftContest
from ballotmesh.roles.officer.count.results import Results
from ballotmesh.roles.officer.meeting.agenda import Item
from ballotmesh.roles.officer.meeting.folder import Meeting


def blank_motion(items: Sequence[Item]) -> DraftContest:
    """It needs the turnout that the whole agenda needs, if there is one such.

    Its name has a letter, since a number could be mistaken for its poll's.
    """
    contests = [contest for item in items for contest in item.manifest.contests]
    turnouts = {contest.turnout.text if contest.turnout else "" for contest in contests}
    names = (
        f"Motion {''.join(letters)}"
        for length in itertools.count(1)
        for letters in itertools.product(ascii_uppercase, repeat=length)
    )
    taken = {contest.name for contest in contests}
    name = next(name for name in names if name not in taken)
    return DraftContest(name, motion=True, turnout=turnouts.pop() if len(turnouts) == 1 else "")


def add_as_next(meeting: Meeting, ballot: Draft) -> int:
    """After the last item that has been put, and ahead of those to come. Returns its number."""
    with meeting.store.transaction():
        waiting = list(
            itertools.takewhile(lambda item: not item.polls, meeting.agenda.items()[::-1])
        )
        number = meeting.agenda.add(ballot, again=True)
        meeting.agenda.move(number, -len(waiting))
    return number


def needs_run_off(results: Results, items: Sequence[Item]) -> bool:
    """Whether a contest left a seat open, and the agenda has no run-off for it."""
    drafts = (run_off_draft(outcome, results.manifest) for outcome in results.contests)
    names = {contest.name for item in items for contest in item.manifest.contests}
    return any(draft and draft.contests[0].name not in names for draft in drafts)
