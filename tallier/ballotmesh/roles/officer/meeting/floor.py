"""Business that arises during a meeting: motions from the floor, and run-offs."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

from ballotmesh.counting.run_off import run_off_draft
from ballotmesh.model.manifest import Draft, DraftContest
from ballotmesh.model.manifest.draft import draft_around
from ballotmesh.model.manifest.languages import for_a_draft
from ballotmesh.model.manifest.own_words import in_each, motion_name
from ballotmesh.roles.officer.count.results import Results
from ballotmesh.roles.officer.meeting.agenda import Item
from ballotmesh.roles.officer.meeting.folder import Meeting
from ballotmesh.support.language import speaking


def blank_motion(items: Sequence[Item]) -> DraftContest:
    """It needs the turnout that the whole agenda needs, if there is one such.

    Its name has a letter, since a number could be mistaken for its poll's.
    """
    contests = [contest for item in items for contest in item.manifest.contests]
    turnouts = {contest.turnout.text if contest.turnout else "" for contest in contests}
    serials = (
        "".join(letters)
        for length in itertools.count(1)
        for letters in itertools.product(ascii_uppercase, repeat=length)
    )
    taken = {contest.name for contest in contests}
    with speaking(blank_ballot(items).tags[0]):
        name = next(name for name in map(motion_name, serials) if name not in taken)
    return DraftContest(name, motion=True, turnout=turnouts.pop() if len(turnouts) == 1 else "")


def blank_ballot(items: Sequence[Item]) -> Draft:
    """In the languages that most of the agenda is in, and with its words for the choices."""
    usual = Counter(item.manifest.languages for item in items).most_common(1)
    languages = for_a_draft(usual[0][0]) if usual else []
    words = {key: word for item in items if item.draft for key, word in item.draft.words.items()}
    own = {(role, tag): word for (role, tag), word in words.items() if tag in languages}
    return Draft(languages=languages, words=own)


def in_agendas_languages(typed: Draft, items: Sequence[Item]) -> Draft:
    """A typed motion's choices are then translated, and its name if that is the usual one."""
    blank, (motion,) = blank_ballot(items), typed.contests
    letters = motion.name.partition(" ")[2]
    name, translations = in_each(blank.languages, "name", lambda _: motion_name(letters))
    if re.fullmatch("[A-Z]*", letters) and motion.name in (name, motion_name(letters)):
        motion = replace(motion, name=name, translations=translations)
    return replace(draft_around(motion), languages=blank.languages, words=blank.words)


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
