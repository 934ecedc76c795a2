"""Ballots and results as a member reads them: the same figures, under names in her language.

Every name is `quoted`, so these are only for showing. Call them while that language is spoken.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ballotmesh.counting.relabelling import quoted_contest, relabelled, shared_language
from ballotmesh.model.manifest import Manifest
from ballotmesh.model.manifest.wordings import nearest_language
from ballotmesh.roles.officer.count.results import Results
from ballotmesh.roles.officer.election import subject_of
from ballotmesh.support.catalogues import catalogue_tags
from ballotmesh.support.language_tags import best_match
from ballotmesh.support.quoting import quoted


def reading_languages(manifests: Sequence[Manifest]) -> list[str]:
    """The ballots' own and then the other catalogues'. The main language of most ballots leads."""
    main = [tag for tag, _ in Counter(manifest.language for manifest in manifests).most_common(1)]
    own = list(dict.fromkeys(main + [tag for one in manifests for tag in one.languages]))
    return own + [tag for tag in catalogue_tags() if not best_match(tag, own)]


def manifest_to_read(manifest: Manifest, tag: str) -> Manifest:
    shown = manifest.in_language(tag)
    contests = {contest.id: quoted_contest(contest) for contest in shown.contests}
    styles = {
        key: replace(
            style,
            contests=tuple(contests[contest.id] for contest in style.contests),
            group=style.group and quoted(style.group),
        )
        for key, style in shown.styles.items()
    }
    title = quoted(shown.title, shown.language_of("title"))
    return replace(shown, title=title, contests=tuple(contests.values()), styles=styles)


def results_to_read(results: Results, tag: str) -> Results:
    manifest = manifest_to_read(results.manifest, tag)
    pairs = zip(results.contests, manifest.contests, strict=True)
    return replace(results, manifest=manifest, contests=tuple(relabelled(*pair) for pair in pairs))


def subject_to_read(manifest: Manifest, tag: str) -> str:
    shown = manifest.in_language(tag)
    if len(shown.contests) != 1:
        return quoted(subject_of(shown), shown.language_of("title"))
    return quoted(subject_of(shown), shared_language(shown.contests[0], "name", "text"))


def title_to_read(title: str, manifests: Sequence[Manifest], tag: str) -> str:
    """A meeting's is translated by those of its ballots that bear it."""
    bearers = [manifest.in_language(tag) for manifest in manifests if manifest.title == title]
    titles = {one.language_of("title"): one.title for one in bearers}
    if not titles:
        return quoted(title)
    language = nearest_language(tag, list(titles))
    return quoted(titles[language], language)
