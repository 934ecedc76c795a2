"""Makes items for a meeting's agenda: from a file, from a typed motion, or as a run-off."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from ballotmesh.counting.run_off import run_off_draft
from ballotmesh.model.manifest import (
    Draft,
    Manifest,
    load_agenda,
    load_manifest,
    motion_draft,
    motion_manifest,
)
from ballotmesh.model.manifest.loading import is_json
from ballotmesh.model.manifest.own_words import in_each, run_off_title
from ballotmesh.roles.officer.count.results import results_of
from ballotmesh.roles.officer.election import Election, subject_of
from ballotmesh.roles.officer.key.poll_checks import require_fits
from ballotmesh.roles.officer.meeting.folder import Meeting
from ballotmesh.roles.officer.states import Phase
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError, reading
from ballotmesh.support.spelling import quote
from ballotmesh.support.textfile import read_text

Ballot: TypeAlias = Draft | Manifest
_FLAGS = {"text": "--motion", "groups": "--group"}


def read_items(path: Path) -> tuple[str, list[Ballot]]:
    """With the meeting's title, if the file gives one."""
    if is_json(path, read_text(path, limits.MAX_MANIFEST_BYTES)):
        manifest = load_manifest(path)
        return manifest.title, [manifest]
    agenda = load_agenda(path)
    if not agenda.items:
        raise InputError("has no items. Begin each with [[items]].", path)
    return agenda.title, list(agenda.items)


def typed_motion(
    text: str, name: str | None, threshold: str | None, turnout: str | None, group: Sequence[str]
) -> Draft:
    """An error names the flag."""
    name, threshold, turnout = name or "Motion", threshold or "", turnout or ""
    try:
        motion_manifest(text, name=name, threshold=threshold, turnout=turnout, groups=group)
    except InputError as error:
        raise InputError(error.cause, place=_FLAGS.get(error.place, f"--{error.place}")) from None
    return motion_draft(text, name=name, threshold=threshold, turnout=turnout, groups=group)


def run_off_of(election: Election) -> Draft:
    """One ballot for all the contests that its count left open."""
    election.require("make its run-off", Phase.COUNTED)
    results = results_of(election)
    drafts = [d for outcome in results.contests if (d := run_off_draft(outcome, results.manifest))]
    contests = [contest for draft in drafts for contest in draft.contests]
    if not contests:
        raise InputError(
            f"poll {election.number} left no seat that a run-off could fill. For another ballot, "
            "give --file; for the same one a second time, give its item with --again."
        )
    languages = drafts[0].languages
    title, translations = in_each(languages, "title", lambda _: run_off_title(election.number))
    words = {key: word for draft in drafts for key, word in draft.words.items()}
    return replace(
        drafts[0], title=title, translations=translations, contests=contests, words=words
    )


def add_items(meeting: Meeting, ballots: Sequence[Ballot], *, again: bool = False) -> list[int]:
    """All of them or none. Returns their numbers.

    A ballot that is there already keeps its item, unless its voting is over and `again` is given.
    """
    undecided = {
        item.manifest_bytes
        for item in meeting.agenda.items()
        if {Phase.CLOSED, Phase.COUNTED}.isdisjoint(item.polls.values())
    }
    for ballot in ballots:
        manifest = ballot if isinstance(ballot, Manifest) else ballot.to_manifest()
        with reading(quote(subject_of(manifest))):
            require_fits(meeting, manifest)
        again = again and manifest.file_bytes not in undecided
    return meeting.agenda.add_all(ballots, again=again)
