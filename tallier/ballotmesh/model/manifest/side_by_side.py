"""Each text of a ballot with its translations under it, for those who proofread."""

from collections.abc import Iterator
from typing import NamedTuple

from ballotmesh.model.manifest.model import Contest, Manifest, Role, Selection
from ballotmesh.model.manifest.own_words import has_catalogue
from ballotmesh.model.manifest.translation_checks import translates_candidates
from ballotmesh.model.manifest.wordings import Member, Worded
from ballotmesh.support.language_tags import ENGLISH, name_of


class Compared(NamedTuple):
    original: str
    # By language. One that lacks the text is absent.
    translations: dict[str, str]

    @property
    def lines(self) -> list[str]:
        """Every line names its language, so that none can pass for the original's."""
        return [
            f"  {name_of(language, ENGLISH)}: {line}".rstrip()
            for language, text in self.translations.items()
            for line in text.splitlines()
        ]


def compared(part: Worded, member: Member) -> Compared:
    own = [one for one in part.wordings if one.member == member]
    return Compared(getattr(part, member), {one.language: one.text for one in sorted(own[1:])})


def compared_label(selection: Selection) -> Compared:
    languages = compared(selection, "name").translations | compared(selection, "party").translations
    labels = {tag: selection.in_language(tag).name_and_party for tag in sorted(languages)}
    return Compared(selection.label, labels)


def all_compared(manifest: Manifest) -> Iterator[Compared]:
    """In the ballot's order."""
    yield compared(manifest, "title")
    for contest in manifest.contests:
        yield from (
            compared(contest, "name"),
            compared(contest, "title"),
            compared(contest, "text"),
        )
        for selection in contest.selections:
            yield from (compared_label(selection), compared(selection, "statement"))


def describe_languages(manifest: Manifest) -> list[str]:
    """What follows the title. Nothing, for a ballot in English alone."""
    main, *others = (name_of(tag, ENGLISH) for tag in manifest.languages)
    lines = [] if manifest.language == ENGLISH else [f"Language: {main}."]
    if others:
        lines = [
            f"Languages: {main}, and also {', '.join(others)}. Have each one checked by somebody "
            "who reads it: a wrong translation misleads its voters.",
            f"Title: {manifest.title}",
            *compared(manifest, "title").lines,
        ]
    if lacking := [name_of(tag, ENGLISH) for tag in manifest.languages if not has_catalogue(tag)]:
        lines.append(f"Ballotmesh's own instructions are not translated into {', '.join(lacking)}.")
    return lines


def describe_untranslated_names(contest: Contest) -> list[str]:
    """That is right for people, and wrong for answers."""
    lacking = [tag for tag in contest.languages[1:] if not translates_candidates(contest, tag)]
    if not (lacking and contest.with_role(Role.CANDIDATE)):
        return []
    return [f"The names stay as they are in {', '.join(name_of(tag, ENGLISH) for tag in lacking)}."]
