"""The texts of one part of a ballot, in each of the ballot's languages."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ballotmesh.support.language_tags import best_match

# The attributes of a manifest, a contest or a selection that hold a text.
Member = Literal["title", "name", "text", "party", "statement"]


class Wording(NamedTuple):
    member: Member
    language: str
    text: str


def chosen(wordings: Sequence[Wording], language: str) -> dict[Member, Wording]:
    """For each member, its wording in that language, or else its first."""
    found: dict[Member, Wording] = {}
    for one in wordings:
        if one.language == language or one.member not in found:
            found[one.member] = one
    return found


def nearest_language(wanted: str, languages: Sequence[str]) -> str:
    """Of a ballot's languages, the one for a reader of `wanted`."""
    return wanted if wanted in languages else best_match(wanted, languages) or languages[0]


class Worded:
    __slots__ = ()
    # The one that it was asked for in. A text that lacks it is in another.
    language: str
    # A ballot with one language needs none.
    wordings: tuple[Wording, ...]

    def language_of(self, member: Member) -> str:
        """The language that this text is really in."""
        wording = chosen(self.wordings, self.language).get(member)
        return wording.language if wording else self.language

    def translation(self, member: Member, language: str) -> str | None:
        found = (one for one in self.wordings if one.language == language and one.member == member)
        return next((one.text for one in found), None)
