"""A lone election's wording for its page, which picks the voter's language from all of them."""

from typing import Any

from ballotmesh.apps.server.description import describe_style
from ballotmesh.model.manifest import Contest, Manifest, Style
from ballotmesh.model.manifest.model import Role
from ballotmesh.support.text import printable


def describe_titles(manifest: Manifest) -> list[tuple[str, str]]:
    return [("en", printable(manifest.title))]


def describe_paper(manifest: Manifest, style: Style) -> dict[str, object]:
    """`describe_style`, with the translations, and the rules as facts that the page words."""
    paper: dict[str, Any] = describe_style(style)
    for contest, described in zip(style.contests, paper["contests"], strict=True):
        described |= {"languages": ["en"], "decision": _decision(contest)}
    return paper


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
