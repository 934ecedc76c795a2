"""The shape of an ElectionGuard 1.x manifest, with the library's defaults."""

from ballotmesh.suites.standard.reference import electionguard
from ballotmesh.support.shapes import Default, Shape

# The library's limit proof is for `number_elected`, so that must hold the number of marks. Where
# the number of winners differs, it goes under this key, which other readers ignore.
SEATS_KEY = "ballotmesh_seats"
# ElectionGuard names a super-majority, and has no member for its size.
THRESHOLD_KEY = "ballotmesh_threshold"


def _names(enumeration: str) -> tuple[str, ...]:
    return tuple(member.value for member in getattr(electionguard.manifest, enumeration))


_TEXT: Shape = {"text": Default([{"value": str, "language": Default(str, "en")}], [])}
_ANNOTATED: Shape = {"annotation": Default(str, ""), "value": Default(str, "")}
_CONTACT: Shape = {
    "address_line": Default([str]),
    "email": Default([_ANNOTATED]),
    "phone": Default([_ANNOTATED]),
    "name": Default(str),
}
_UNIT: Shape = {
    "object_id": str,
    "name": str,
    "type": _names("ReportingUnitType"),
    "contact_information": Default(_CONTACT),
}
_PARTY: Shape = {
    "object_id": str,
    "name": Default(_TEXT, {}),
    "abbreviation": Default(str),
    "color": Default(str),
    "logo_uri": Default(str),
}
_CANDIDATE: Shape = {
    "object_id": str,
    "name": Default(_TEXT, {}),
    "party_id": Default(str),
    "image_uri": Default(str),
    "is_write_in": Default(bool),
}
_CONTEST: Shape = {
    "object_id": str,
    "sequence_order": int,
    "electoral_district_id": str,
    "vote_variation": _names("VoteVariationType"),
    "number_elected": int,
    "votes_allowed": Default(int),
    SEATS_KEY: Default(int),
    THRESHOLD_KEY: Default(str),
    "name": str,
    "ballot_selections": [{"object_id": str, "sequence_order": int, "candidate_id": str}],
    "ballot_title": Default(_TEXT),
    "ballot_subtitle": Default(_TEXT),
}
_STYLE: Shape = {
    "object_id": str,
    "geopolitical_unit_ids": Default([str]),
    "party_ids": Default([str]),
    "image_uri": Default(str),
}
MANIFEST: Shape = {
    "election_scope_id": str,
    "spec_version": Default(str),
    "type": _names("ElectionType"),
    "start_date": str,
    "end_date": str,
    "geopolitical_units": [_UNIT],
    "parties": Default([_PARTY], []),
    "candidates": Default([_CANDIDATE], []),
    "contests": [_CONTEST],
    "ballot_styles": [_STYLE],
    "name": Default(_TEXT),
    "contact_information": Default(_CONTACT),
}
