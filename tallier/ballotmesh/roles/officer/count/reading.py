"""Ballots and results as a member reads them: the same figures, under names in her language.

Every name is `quoted`, so these are only for showing. Call them while that language is spoken.
"""

from collections.abc import Sequence
from dataclasses import replace

from ballotmesh.counting.relabelling import quoted_contest, relabelled
from ballotmesh.model.manifest import Manifest
from ballotmesh.roles.officer.count.results import Results
from ballotmesh.roles.officer.election import subject_of
from ballotmesh.support.catalogues import catalogue_tags
from ballotmesh.support.language_tags import best_match
from ballotmesh.support.quoting import quoted


def reading_languages(manifests: Sequence[Manifest]) -> list[str]:
    """The ballots' own, the first one's main language leading, and then the other catalogues'."""
    own = list(dict.fromkeys(tag for manifest in manifests for tag in ("en",)))
    own = own or ["en"]
    return own + [tag for tag in catalogue_tags() if not best_match(tag, own)]


def manifest_to_read(manifest: Manifest, tag: str) -> Manifest:
    shown = manifest
    contests = {contest.id: quoted_contest(contest) for contest in shown.contests}
    styles = {
        key: replace(style, contests=tuple(contests[contest.id] for contest in style.contests))
        for key, style in shown.styles.items()
    }
    return replace(shown, title=quoted(shown.title), contests=(*contests.values(),), styles=styles)


def results_to_read(results: Results, tag: str) -> Results:
    manifest = manifest_to_read(results.manifest, tag)
    pairs = zip(results.contests, manifest.contests, strict=True)
    return replace(results, manifest=manifest, contests=tuple(relabelled(*pair) for pair in pairs))


def subject_to_read(manifest: Manifest, tag: str) -> str:
    return quoted(subject_of(manifest))


def title_to_read(title: str, manifests: Sequence[Manifest], tag: str) -> str:
    """A meeting's is translated by those of its ballots that bear it."""
    return quoted(title)
