"""A manifest that has passed every check, in the form that the rest of the tallier uses."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from operator import itemgetter
from typing import Any

from msgspec import Struct, structs

from ballotmesh.model.answers import BLANK, Answer, in_order, key_of
from ballotmesh.model.manifest.wordings import Worded, Wording, chosen, nearest_language
from ballotmesh.support.language_tags import ENGLISH
from ballotmesh.support.spelling import Names, fold

HALF = Fraction(1, 2)


class Role(StrEnum):
    """What a mark for a selection means. Only a motion has FOR and AGAINST, and one of each."""

    CANDIDATE = "candidate"
    WRITE_IN = "write-in"
    FOR = "for"
    AGAINST = "against"
    ABSTAIN = "abstain"
    # "Re-open nominations": it stands like a candidate, and a seat that it wins stays empty.
    REOPEN = "reopen"


class Method(StrEnum):
    PLURALITY = "plurality"
    MAJORITY = "majority"
    SUPER_MAJORITY = "super_majority"
    SCOTTISH_STV = "scottish-stv"
    MEEK_STV = "meek-stv"
    IRV = "irv"
    SCHULZE = "schulze"
    # In another program's record: a method that totals of marks do not decide.
    OTHER = "other"


RANKED_METHODS = (Method.SCOTTISH_STV, Method.MEEK_STV, Method.IRV, Method.SCHULZE)


@dataclass(frozen=True)
class Threshold:
    """At least this share is needed."""

    share: Fraction
    # As the officer wrote it: "2/3" or "75%".
    text: str


@dataclass(frozen=True)
class LeastTurnout:
    """Below this, a contest decides nothing. Blank ballots and abstentions count towards it."""

    # Of the weight of all on the roll who are entitled to the contest. None: `ballots` is the rule.
    share: Fraction | None
    ballots: int
    # As the officer wrote it: "25%", "1/3" or "40".
    text: str


# A Struct is much quicker to make than a dataclass, and a manifest may have thousands.
class Selection(Struct, Worded, frozen=True, gc=False):
    id: str
    sequence_order: int
    description_hash: int
    name: str
    is_placeholder: bool = False
    is_write_in: bool = False
    party: str = ""
    role: Role = Role.CANDIDATE
    # Another selection of the contest has the same name and party.
    has_namesake: bool = False
    # The candidate's own words. Lines are as in `Contest.text`.
    statement: str = ""
    # Otherwise its role goes by its wording.
    states_role: bool = False
    language: str = ENGLISH
    wordings: tuple[Wording, ...] = ()

    def in_language(self, language: str) -> "Selection":
        """In one of the ballot's languages. Only its contest can find its namesakes there."""
        return structs.replace(self, **_texts_in(self, language))

    @property
    def name_and_party(self) -> str:
        return f"{self.name} ({self.party})" if self.party else self.name

    @property
    def spellings(self) -> list[str]:
        """What voters know it by, in all of the ballot's languages."""
        translated = map(self.in_language, dict.fromkeys(one.language for one in self.wordings))
        names = (name for one in translated for name in (one.name, one.name_and_party))
        return list(dict.fromkeys((self.name, self.label, *names)))

    @property
    def label(self) -> str:
        """The name, with what tells it from the contest's other selections."""
        return f"{self.name_and_party} [{self.id}]" if self.has_namesake else self.name_and_party


def told_apart(selections: Sequence[Selection]) -> tuple[Selection, ...]:
    """Marks those that read alike."""
    labels = [fold(one.name_and_party) for one in selections]
    counts = Counter(labels)
    return tuple(
        one
        if one.has_namesake == (counts[label] > 1)
        else structs.replace(one, has_namesake=counts[label] > 1)
        for one, label in zip(selections, labels, strict=True)
    )


def _texts_in(part: Worded, language: str) -> dict[str, Any]:
    texts: dict[str, str] = {
        one.member: one.text for one in chosen(part.wordings, language).values()
    }
    return texts | {"language": language}


@dataclass(frozen=True)
class Contest(Worded):
    id: str
    sequence_order: int
    description_hash: int
    name: str
    seats: int
    # The most selections that a voter may mark or rank, written names included.
    limit: int
    # Both in sequence order. A mixed contest has no placeholders, and its lines for written names
    # are not among its selections.
    selections: tuple[Selection, ...]
    placeholders: tuple[Selection, ...]
    # As the ballot words them. Each is empty if it would only repeat the name.
    title: str = ""
    # The motion or question in full. It keeps its line ends, and an empty line parts paragraphs.
    text: str = ""
    method: Method = Method.PLURALITY
    threshold: Threshold | None = None
    turnout: LeastTurnout | None = None
    # The manifest's ids for the lines on which a voter may write a name.
    name_lines: tuple[str, ...] = ()
    # As the manifest's.
    languages: tuple[str, ...] = (ENGLISH,)
    language: str = ENGLISH
    wordings: tuple[Wording, ...] = ()

    def in_language(self, wanted: str) -> "Contest":
        """As `Manifest.in_language`."""
        if (language := nearest_language(wanted, self.languages)) == self.language:
            return self
        selections = [one.in_language(language) for one in self.selections]
        return replace(self, selections=told_apart(selections), **_texts_in(self, language))

    @property
    def written_names(self) -> int:
        """How many a voter may write."""
        return len(self.name_lines)

    @property
    def is_ranked(self) -> bool:
        return self.method in RANKED_METHODS

    @property
    def is_mixed(self) -> bool:
        """Its answers are shuffled and each is decrypted, where other contests' are summed."""
        return self.is_ranked or self.written_names > 0

    @property
    def mixed_things(self) -> str:
        """For a sentence: why it is mixed."""
        things = {"rankings": self.is_ranked, "written names": self.written_names}
        return " and ".join(name for name, is_taken in things.items() if is_taken)

    @property
    def allows_equal_ranks(self) -> bool:
        return self.method is Method.SCHULZE

    @cached_property
    def positions(self) -> Mapping[str, int]:
        """Each selection's index, by its id."""
        return {selection.id: index for index, selection in enumerate(self.selections)}

    @property
    def is_motion(self) -> bool:
        return bool(self.with_role(Role.FOR))

    @property
    def needs_share(self) -> bool:
        return self.threshold is not None or self.method not in (Method.PLURALITY, *RANKED_METHODS)

    @property
    def lacks_threshold(self) -> bool:
        return self.method is Method.SUPER_MAJORITY and self.threshold is None

    @property
    def needs_roll(self) -> bool:
        return self.turnout is not None and self.turnout.share is not None

    def with_role(self, role: Role) -> list[Selection]:
        return [selection for selection in self.selections if selection.role is role]


class _HasContests:
    contests: tuple[Contest, ...]

    @property
    def summed_contests(self) -> tuple[Contest, ...]:
        return tuple(contest for contest in self.contests if not contest.is_mixed)

    @property
    def mixed_contests(self) -> tuple[Contest, ...]:
        return tuple(contest for contest in self.contests if contest.is_mixed)


@dataclass(frozen=True)
class Style(_HasContests):
    id: str
    # In sequence order.
    contests: tuple[Contest, ...]
    # The members who get it. Empty: all whose group has no style of its own.
    group: str = ""

    def in_language(self, wanted: str) -> "Style":
        """As `Manifest.in_language`."""
        return replace(self, contests=tuple(one.in_language(wanted) for one in self.contests))


@dataclass(frozen=True)
class Manifest(_HasContests, Worded):
    # The bytes of manifest.json. The charter binds these, since `hash` omits the candidates.
    file_bytes: bytes
    hash: int
    title: str
    # In sequence order.
    contests: tuple[Contest, ...]
    styles: Mapping[str, Style]
    # In UTC, or None where the election's author gave none.
    start: datetime | None = None
    end: datetime | None = None
    # False where the styles' ids only stand in for groups' names, as in another program's manifest.
    states_groups: bool = False
    # Those that voters are offered, the main one first.
    languages: tuple[str, ...] = (ENGLISH,)
    language: str = ENGLISH
    wordings: tuple[Wording, ...] = ()

    def in_language(self, wanted: str) -> "Manifest":
        """The same ballot for a reader of that language. What lacks it is in the main one."""
        if (language := nearest_language(wanted, self.languages)) == self.language:
            return self
        if language not in self._translations:
            by_id = {contest.id: contest.in_language(language) for contest in self.contests}
            styles = {
                style.id: replace(style, contests=tuple(by_id[one.id] for one in style.contests))
                for style in self.styles.values()
            }
            self._translations[language] = replace(
                self, contests=tuple(by_id.values()), styles=styles, **_texts_in(self, language)
            )
        return self._translations[language]

    @cached_property
    def _translations(self) -> dict[str, "Manifest"]:
        return {}

    @property
    def groups(self) -> tuple[str, ...]:
        """Those that have a style of their own. None has, where everyone gets the same ballot."""
        return tuple(style.group for style in self.styles.values() if style.group)

    def style_for_group(self, group: str) -> Style | None:
        """None if that group has no ballot here. Case, spacing and typography do not matter."""
        named = self._styles_by_group.all(group)
        style = named[0] if len(named) == 1 else None if named else self._style_of_others
        return style if style and style.contests else None

    @cached_property
    def _styles_by_group(self) -> Names[Style]:
        return Names("a group", ((s.group, s.group, s) for s in self.styles.values() if s.group))

    @cached_property
    def _style_of_others(self) -> Style | None:
        return next((s for s in self.styles.values() if s.contests and not s.group), None)

    @cached_property
    def repeated_names(self) -> frozenset[str]:
        """Those that more than one contest has."""
        names = Counter(contest.name for contest in self.contests)
        return frozenset(name for name, count in names.items() if count > 1)


@dataclass(frozen=True)
class PlainBallot:
    """A voter's votes, by contest id. An absent contest is blank."""

    id: str
    style_id: str
    # The selection ids marked in the summed contests.
    marks: Mapping[str, frozenset[str]]
    # For the mixed contests. None is a spoiled vote, as rubbish opens to.
    answers: Mapping[str, Answer | None] = field(default_factory=dict)

    def votes_in_order(self) -> list[tuple[str, object]]:
        """Equal for ballots that vote alike, and fit to be hashed as JSON."""
        marks = sorted((contest, sorted(ids)) for contest, ids in self.marks.items() if ids)
        answers = [
            (contest, answer and [list(map(key_of, in_order(rank))) for rank in answer.ranks])
            for contest, answer in sorted(self.answers.items(), key=itemgetter(0))
            if answer != BLANK
        ]
        return [*marks, *answers]
