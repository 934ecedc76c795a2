"""An ElectionGuard 1.x manifest as it stands in its file, with the library's defaults and hashes.

The fields are in the order in which a normalised manifest has them, and the charter binds those
bytes. A member that is null has its default. What comes in thousands has `gc=False`, for speed.
"""

from datetime import datetime
from enum import StrEnum
from typing import Any

from msgspec import Struct, field

from ballotmesh.model.manifest.model import Role
from ballotmesh.support.electionguard_hash import hash_of
from ballotmesh.support.schema import Text

# The library's limit proof is for `number_elected`, so that must hold the number of marks. Where
# the number of winners differs, it goes under this key, which other readers ignore.
SEATS_KEY = "ballotmesh_seats"
# ElectionGuard names a super-majority, and has no member for its size.
THRESHOLD_KEY = "ballotmesh_threshold"
# Nor has it one for what a mark for a selection means.
ROLE_KEY = "ballotmesh_role"
# Nor for the least turnout, a candidate's statement, or the group of members that gets a style.
TURNOUT_KEY = "ballotmesh_turnout"
STATEMENT_KEY = "ballotmesh_statement"
GROUP_KEY = "ballotmesh_group"
# Either makes a contest mixed: the rule that counts its rankings, and that its write-in lines take
# names. Without them it is summed, whatever else it says.
METHOD_KEY = "ballotmesh_method"
NAMES_KEY = "ballotmesh_takes_names"
# The languages that voters are offered, the main one first.
LANGUAGES_KEY = "ballotmesh_languages"
# The other languages of two members that are plain text. A `ballot_title` that only repeats its
# contest's name translates the name too.
TRANSLATED_NAME_KEY = "ballotmesh_translated_name"
TRANSLATED_STATEMENT_KEY = "ballotmesh_translated_statement"

ElectionType = StrEnum(
    "ElectionType",
    "unknown general partisan_primary_closed partisan_primary_open primary runoff special other",
)
UnitType = StrEnum(
    "UnitType",
    "unknown ballot_batch ballot_style_area borough city city_council combined_precinct"
    " congressional country county county_council drop_box judicial municipality polling_place"
    " precinct school special split_precinct state state_house state_senate township utility"
    " village vote_center ward water other",
)
VoteVariation = StrEnum(
    "VoteVariation",
    "one_of_m approval borda cumulative majority n_of_m plurality proportional range rcv"
    " super_majority other",
)


def _hash(*members: object) -> bytes:
    """A list or an entry among the members stands for its own hash. An empty list is as None."""
    return hash_of(*map(_hash_input, members))


def _hash_input(member: Any) -> bytes | int | str:
    if isinstance(member, bytes | int | str):
        return member
    if not member:
        return "null"
    return _hash(*member) if isinstance(member, list) else member.hash()


class Translation(Struct, gc=False):
    value: Text
    language: Text | None = None

    def __post_init__(self) -> None:
        self.language = "en" if self.language is None else self.language

    def hash(self) -> bytes:
        return _hash(self.value, self.language)


class InternationalText(Struct, gc=False):
    text: list[Translation] | None = None

    def __post_init__(self) -> None:
        self.text = self.text or []

    def hash(self) -> bytes:
        return _hash(self.text)


class AnnotatedText(Struct):
    annotation: Text | None = None
    value: Text | None = None

    def __post_init__(self) -> None:
        self.annotation, self.value = self.annotation or "", self.value or ""

    def hash(self) -> bytes:
        return _hash(self.annotation, self.value)


class Contact(Struct):
    address_line: list[Text] | None = None
    email: list[AnnotatedText] | None = None
    phone: list[AnnotatedText] | None = None
    name: Text | None = None

    def hash(self) -> bytes:
        return _hash(self.name, self.address_line, self.email, self.phone)


class Unit(Struct):
    object_id: Text
    name: Text
    type: UnitType
    contact_information: Contact | None = None

    def hash(self) -> bytes:
        return _hash(self.object_id, self.name, self.type, self.contact_information)


class Party(Struct):
    object_id: Text
    name: InternationalText | None = None
    abbreviation: Text | None = None
    color: Text | None = None
    logo_uri: Text | None = None

    def __post_init__(self) -> None:
        self.name = self.name or InternationalText()

    def hash(self) -> bytes:
        return _hash(self.object_id, self.name, self.abbreviation, self.color, self.logo_uri)


class Candidate(Struct, gc=False):
    """ElectionGuard leaves the candidates out of the manifest's hash."""

    object_id: Text
    name: InternationalText | None = None
    party_id: Text | None = None
    image_uri: Text | None = None
    is_write_in: bool | None = None
    statement: Text | None = field(default=None, name=STATEMENT_KEY)
    translated_statement: InternationalText | None = field(
        default=None, name=TRANSLATED_STATEMENT_KEY
    )

    def __post_init__(self) -> None:
        self.name = self.name or InternationalText()


class SelectionEntry(Struct, gc=False, omit_defaults=True):
    object_id: Text
    sequence_order: int
    candidate_id: Text
    role: Role | None = field(default=None, name=ROLE_KEY)

    def hash(self) -> bytes:
        return hash_of(self.object_id, self.sequence_order, self.candidate_id)


class ContestEntry(Struct, kw_only=True):
    object_id: Text
    sequence_order: int
    electoral_district_id: Text
    vote_variation: VoteVariation
    number_elected: int
    votes_allowed: int | None = None
    name: Text
    ballot_selections: list[SelectionEntry]
    ballot_title: InternationalText | None = None
    ballot_subtitle: InternationalText | None = None
    seats: int | None = field(default=None, name=SEATS_KEY)
    threshold: Text | None = field(default=None, name=THRESHOLD_KEY)
    turnout: Text | int | None = field(default=None, name=TURNOUT_KEY)
    method: Text | None = field(default=None, name=METHOD_KEY)
    takes_names: bool | None = field(default=None, name=NAMES_KEY)
    translated_name: InternationalText | None = field(default=None, name=TRANSLATED_NAME_KEY)

    @property
    def is_mixed(self) -> bool:
        return self.method is not None or bool(self.takes_names)

    def hash(self, selection_hashes: list[bytes]) -> bytes:
        """The hashes are in the file's order."""
        return _hash(
            self.object_id,
            self.sequence_order,
            self.electoral_district_id,
            self.vote_variation,
            self.ballot_title,
            self.ballot_subtitle,
            self.name,
            self.number_elected,
            self.votes_allowed,
            selection_hashes,
        )

    def placeholders(self, count: int) -> list[SelectionEntry]:
        first = max(selection.sequence_order for selection in self.ballot_selections) + 1
        stems = {order: f"{self.object_id}-{order}" for order in range(first, first + count)}
        return [
            SelectionEntry(f"{stem}-placeholder", order, f"{stem}-candidate")
            for order, stem in stems.items()
        ]


class StyleEntry(Struct):
    object_id: Text
    geopolitical_unit_ids: list[Text] | None = None
    party_ids: list[Text] | None = None
    image_uri: Text | None = None
    group: Text | None = field(default=None, name=GROUP_KEY)

    def hash(self) -> bytes:
        return _hash(self.object_id, self.geopolitical_unit_ids, self.party_ids, self.image_uri)


class Document(Struct, kw_only=True):
    election_scope_id: Text
    spec_version: Text | None = None
    type: ElectionType
    start_date: Text
    end_date: Text
    geopolitical_units: list[Unit]
    parties: list[Party] | None = None
    candidates: list[Candidate] | None = None
    contests: list[ContestEntry]
    ballot_styles: list[StyleEntry]
    name: InternationalText | None = None
    contact_information: Contact | None = None
    languages: list[Text] | None = field(default=None, name=LANGUAGES_KEY)

    def __post_init__(self) -> None:
        self.parties, self.candidates = self.parties or [], self.candidates or []

    def hash(self, start: datetime, end: datetime, contest_hashes: list[bytes]) -> bytes:
        """The dates are in UTC, and the hashes in the file's order."""
        return _hash(
            self.election_scope_id,
            self.type,
            f"{start:%Y-%m-%dT%H:%M:%SZ}",
            f"{end:%Y-%m-%dT%H:%M:%SZ}",
            self.name,
            self.contact_information,
            self.geopolitical_units,
            self.parties,
            contest_hashes,
            self.ballot_styles,
        )
