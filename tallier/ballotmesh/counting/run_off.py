"""The ballot for the seats that a count left open."""

from dataclasses import replace
from itertools import product

from ballotmesh.counting.outcome import Outcome
from ballotmesh.model.manifest import Draft, DraftCandidate, DraftContest, Manifest
from ballotmesh.model.manifest.draft import draft_around
from ballotmesh.model.manifest.languages import for_a_draft
from ballotmesh.model.manifest.model import Method, Role
from ballotmesh.model.manifest.own_words import has_catalogue, in_each, run_off_name
from ballotmesh.model.manifest.selection_roles import roles_of
from ballotmesh.model.manifest.wordings import Worded, Wording


def run_off_draft(outcome: Outcome, manifest: Manifest) -> Draft | None:
    """Among those who tied, or else all who were not elected, under the same rules and groups.

    None if no seat or no candidate is left, if nominations are re-opened, or if a draft cannot
    state the contest's rule.
    """
    contest, elected = outcome.contest, outcome.elected
    if contest.is_motion or (contest.method is not Method.PLURALITY and not contest.threshold):
        return None
    among = {one.id for one in outcome.tied or contest.selections} - outcome.withdrawn
    standing = [
        selection
        for selection in outcome.choices
        if selection.id in among and selection.role is Role.CANDIDATE and selection not in elected
    ]
    seats = min(contest.seats - len(elected), len(standing))
    if not seats or outcome.reopens:
        return None
    styles = [s for s in manifest.styles.values() if any(c.id == contest.id for c in s.contests)]
    languages = for_a_draft(manifest.languages)
    name, names = in_each(
        languages, "name", lambda tag: run_off_name(contest.in_language(tag).name)
    )
    # Without the word for a run-off, the contest's own name is the best that a language has.
    kept = [
        one
        for one in _translations(contest)
        if one.member == "text" or (one.member == "name" and not has_catalogue(one.language))
    ]
    run_off = DraftContest(
        name,
        [
            DraftCandidate(one.name, one.party, one.statement, _translations(one))
            for one in standing
        ],
        seats,
        marks=contest.limit if contest.limit < seats else None,
        text=contest.text,
        threshold=contest.threshold.text if contest.threshold else "",
        turnout=contest.turnout.text if contest.turnout else "",
        groups=[style.group for style in styles] if all(s.group for s in styles) else [],
        reopen_nominations=bool(contest.with_role(Role.REOPEN)),
        translations=(*names, *kept),
    )
    # Wording such as "Blank", in any language, must not turn a candidate into an abstention.
    roles = set(roles_of(run_off.with_roles(), seats)) - {Role.REOPEN}
    if run_off.problems() or roles != {Role.CANDIDATE} or len(languages) > 1:
        run_off.roles = {one.name: Role.CANDIDATE for one in standing}
    words = {
        (Role.REOPEN, tag): word
        for one, tag in product(contest.with_role(Role.REOPEN), languages)
        if (word := one.translation("name", tag))
    }
    return replace(draft_around(run_off), languages=languages, words=words)


def _translations(part: Worded) -> tuple[Wording, ...]:
    others = (one for one in part.wordings if one.language != part.language)
    return tuple(one for one in others if getattr(part, one.member))
