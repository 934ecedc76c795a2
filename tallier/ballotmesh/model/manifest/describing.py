"""The ballot in words, for everyone who proofreads or approves it."""

from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction

from ballotmesh.model.manifest.dates import show_moment
from ballotmesh.model.manifest.draft_document import EVERYONE
from ballotmesh.model.manifest.model import HALF, Contest, Manifest, Method, Role, Selection, Style
from ballotmesh.model.manifest.side_by_side import (
    compared,
    compared_label,
    describe_languages,
    describe_untranslated_names,
)
from ballotmesh.model.manifest.translation_checks import doubts, fault_warnings
from ballotmesh.support.language import N_, _, ngettext

_TWO_THIRDS = Fraction(2, 3)
_ROLE_NOTES = {
    Role.ABSTAIN: N_("%(choice)s (an abstention: counted, and never wins)"),
    Role.REOPEN: N_("%(choice)s (a seat that it wins stays empty)"),
}
# The voting page has these too, in ballot-texts.js.
_RANKED_RULES = {
    Method.SCOTTISH_STV: N_("It is counted by single transferable vote, under the Scottish rules."),
    Method.MEEK_STV: N_("It is counted by single transferable vote, under Meek's rules."),
    Method.IRV: N_("It is counted by instant run-off."),
    Method.SCHULZE: N_("It is counted by Schulze's method. Those left unranked come equal last."),
}
PUBLICITY = (
    "Every ranking and written name is published, shuffled and without its voter's name. A voter "
    "can sign a ballot with an unusual one, and so prove their vote to a buyer or a bully."
)


def describe_ballot(manifest: Manifest) -> Iterator[str]:
    """All but the election's title."""
    yield from describe_languages(manifest)
    yield from describe_times(manifest)
    for contest in manifest.contests:
        yield ""
        allowed = "preferences" if contest.is_ranked else "marks"
        yield f"{contest.name} (seats: {contest.seats}; {allowed} allowed: {contest.limit})"
        yield from (f"  {line}".rstrip() for line in proofread_contest(contest))
        for selection in contest.selections:
            yield f"    {describe_selection(selection)}"
            yield from (f"    {line}".rstrip() for line in proofread_selection(selection))
        yield from (f"    {line}" for line in describe_write_ins(contest))
    yield ""
    yield from describe_styles(manifest)


def describe_times(manifest: Manifest) -> list[str]:
    start, end = manifest.start, manifest.end
    return [
        _("Opens: %(moment)s", moment=show_moment(start)) if start else _("Opens: not stated"),
        _("Closes: %(moment)s", moment=show_moment(end)) if end else _("Closes: not stated"),
    ]


def describe_styles(manifest: Manifest) -> list[str]:
    """Who gets which contests."""
    styles = manifest.styles.values()
    lines = [_describe_style(style, manifest) for style in styles]
    if manifest.states_groups and all(style.group for style in styles):
        lines.append(_("A member of any other group has no ballot."))
    return lines


def _describe_style(style: Style, manifest: Manifest) -> str:
    if len(manifest.styles) == 1 and len(style.contests) == len(manifest.contests):
        # Translators: this stands for the list in "Group North: ...".
        contests = _("every contest")
    else:
        contests = "; ".join(distinct_name(contest, manifest) for contest in style.contests)
    if not manifest.states_groups:
        # Translators: the name of the only ballot style, as in "Ballot style everyone: ...".
        name = _("everyone") if style.id == EVERYONE else style.id
        return _("Ballot style %(style)s: %(contests)s", style=name, contests=contests)
    if style.group:
        return _("Group %(group)s: %(contests)s", group=style.group, contests=contests)
    return _("Everyone else: %(contests)s", contests=contests)


def describe_contest(contest: Contest) -> list[str]:
    """The lines between a contest's name and its choices. An empty one parts paragraphs."""
    title = [contest.title] if contest.title else []
    return [*title, *contest.text.splitlines(), *describe_rules(contest)]


def proofread_contest(contest: Contest) -> list[str]:
    """As `describe_contest`, with every translation, and first those of its name."""
    return [
        *compared(contest, "name").lines,
        *([contest.title] if contest.title else []),
        *compared(contest, "title").lines,
        *contest.text.splitlines(),
        *compared(contest, "text").lines,
        *describe_rules(contest),
        *describe_untranslated_names(contest),
    ]


def proofread_selection(selection: Selection) -> list[str]:
    """The lines under its label, indented."""
    statement = [*selection.statement.splitlines(), *compared(selection, "statement").lines]
    return [*compared_label(selection).lines, *(f"  {line}" for line in statement)]


def describe_rules(contest: Contest) -> list[str]:
    return [rule for rule in (describe_rule(contest), _turnout_rule(contest)) if rule]


def _turnout_rule(contest: Contest) -> str:
    if (turnout := contest.turnout) is None:
        return ""
    if turnout.share is None:
        return ngettext(
            "Nothing is decided unless at least %(num)s ballot is cast, counting blanks and "
            "abstentions.",
            "Nothing is decided unless at least %(num)s ballots are cast, counting blanks and "
            "abstentions.",
            turnout.ballots,
        )
    return _(
        "Nothing is decided unless at least %(share)s of the votes entitled to it are cast, "
        "counting blanks and abstentions.",
        share=turnout.text,
    )


def describe_selection(selection: Selection) -> str:
    if selection.role is Role.WRITE_IN and "write" not in selection.name.lower():
        return _("%(choice)s (write-ins: pooled, and never a winner)", choice=selection.label)
    note = _ROLE_NOTES.get(selection.role)
    return _(note, choice=selection.label) if note else selection.label


def describe_write_ins(contest: Contest) -> list[str]:
    """What follows the selections, if names may be written."""
    if (count := contest.written_names) <= 1:
        return [_("Write-in: a name of the voter's own choosing")] * count
    return [
        ngettext(
            "Write-in: up to %(num)s name of the voter's own choosing",
            "Write-in: up to %(num)s names of the voter's own choosing",
            count,
        )
    ]


def describe_rule(contest: Contest) -> str:
    """How the contest is decided. Empty where the most votes simply win."""
    if contest.is_ranked:
        return _(_RANKED_RULES[contest.method])
    if contest.method is Method.OTHER:
        return _("Its voting method is not one that Ballotmesh counts.")
    if contest.lacks_threshold:
        return _("It needs a super-majority, and the ballot does not say how large.")
    return _motion_rule(contest) if contest.is_motion else _winner_rule(contest)


def _motion_rule(contest: Contest) -> str:
    yes, no = (contest.with_role(role)[0].label for role in (Role.FOR, Role.AGAINST))
    if contest.threshold is None:
        return _("To be carried, “%(yes)s” needs more votes than “%(no)s”.", yes=yes, no=no)
    return _(
        "To be carried, “%(yes)s” needs at least %(share)s of “%(yes)s” plus “%(no)s”.",
        yes=yes,
        no=no,
        share=contest.threshold.text,
    )


def _winner_rule(contest: Contest) -> str:
    if contest.threshold:
        share = contest.threshold.text
        if contest.limit == 1:
            return _("A winner needs at least %(share)s of the valid votes.", share=share)
        return _("A winner needs at least %(share)s of the ballots with a valid vote.", share=share)
    if contest.method is not Method.MAJORITY:
        return ""
    if contest.limit == 1:
        return _("A winner needs more than half of the valid votes.")
    return _("A winner needs more than half of the ballots with a valid vote.")


def warnings(manifest: Manifest, now: datetime) -> list[str]:
    """Sentences on what is allowed, and may not be meant."""
    found = translation_warnings(manifest)
    if mixed := manifest.mixed_contests:
        found.append(f"{'; '.join(contest.name for contest in mixed)}: {PUBLICITY}")
    if manifest.end and manifest.end <= now:
        found.append(f"The closing time has already passed: {show_moment(manifest.end)}.")
    for contest in manifest.contests:
        if contest.lacks_threshold:
            found.append(
                f"{contest.name} needs a super-majority and states no threshold, so no winner "
                "will be declared."
            )
        if contest.needs_share and contest.limit > 1 and not contest.is_mixed:
            found.append(
                f"{contest.name}: with several marks, totals do not show exactly how many ballots "
                "were valid. A seat that depends on it will be declared unresolved."
            )
        if not (threshold := contest.threshold):
            continue
        if 0 < abs(threshold.share - _TWO_THIRDS) < Fraction(1, 100):
            found.append(f"{contest.name}: {threshold.text} is not two thirds, which is 2/3.")
        if threshold.share == HALF:
            enough = "a tie carries it" if contest.is_motion else "exactly half is enough to win"
            found.append(f"{contest.name}: with a threshold of {threshold.text}, {enough}.")
    return found


def translation_warnings(manifest: Manifest) -> list[str]:
    return [*fault_warnings(manifest), *doubts(manifest)]


def distinct_name(contest: Contest, manifest: Manifest) -> str:
    is_repeated = contest.name in manifest.repeated_names
    return f"{contest.name} [{contest.id}]" if is_repeated else contest.name
