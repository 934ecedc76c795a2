"""A lone election's wording for its page, which picks the voter's language from all of them."""

from collections.abc import Sequence
from typing import Any, cast

from ballotmesh.apps.server.description import describe_style
from ballotmesh.model.manifest import Contest, Manifest, Style
from ballotmesh.model.manifest.model import Role
from ballotmesh.model.manifest.wordings import Member, Worded
from ballotmesh.support.text import printable, printable_lines

# For each of the ballot's languages: its tag, the text, and the language that the text is in.
_Versions = list[tuple[str, str, str]]


def describe_titles(manifest: Manifest) -> _Versions:
    return _versions(list(map(manifest.in_language, manifest.languages)), "title")


def describe_paper(style: Style) -> dict[str, object]:
    """`describe_style`, with the translations, and the rules as facts that the page words."""
    paper: dict[str, Any] = describe_style(style)
    for contest, described in zip(style.contests, paper["contests"], strict=True):
        contests = list(map(contest.in_language, contest.languages))
        described |= {"languages": contest.languages, "decision": _decision(contest)}
        described |= _translations(contests, "name", "title", "text")
        for selection, *versions in zip(
            described["selections"], *(one.selections for one in contests), strict=True
        ):
            selection |= _translations(versions, "name", "label", "statement")
    return paper


def _translations(parts: Sequence[Worded], *names: str) -> dict[str, object]:
    """Of one part in each language. A text that is the main language's in all is left out."""
    main = parts[0].language
    texts = {name: _versions(parts, name) for name in names}
    translated = {
        name: versions
        for name, versions in texts.items()
        if any(text != versions[0][1] or (text and tag != main) for _, text, tag in versions)
    }
    return {"translations": translated} if translated else {}


def _versions(parts: Sequence[Worded], name: str) -> _Versions:
    shown = printable_lines if name in ("text", "statement") else printable
    member = cast(Member, "name" if name == "label" else name)
    return [(one.language, shown(getattr(one, name)), one.language_of(member)) for one in parts]


def _decision(contest: Contest) -> dict[str, object]:
    threshold, turnout = contest.threshold, contest.turnout
    facts = {
        "method": contest.method,
        "threshold": threshold and printable(threshold.text),
        "sides": [one.id for role in (Role.FOR, Role.AGAINST) for one in contest.with_role(role)],
        "turnout": turnout
        and (turnout.ballots if turnout.share is None else printable(turnout.text)),
    }
    return {name: fact for name, fact in facts.items() if fact}
