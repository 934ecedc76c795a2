"""Reads a stranger's ballot, making every check that needs no exponentiation.

The manifest decides what a ballot must hold and in what order. The ballot's own `sequence_order`
fields are in no hash, and are wrong in the library's sample record, so they are not read.
"""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from ballotmesh.groups.elements import SCALAR_BYTES
from ballotmesh.groups.modp import group
from ballotmesh.groups.modp.constants import Q
from ballotmesh.model.manifest import Contest, Manifest, Selection
from ballotmesh.suites import Context
from ballotmesh.suites.base.ballot import BallotError, BallotState, place_of
from ballotmesh.suites.base.scheme import style_for
from ballotmesh.suites.standard.ballots.model import (
    CONTEST_DATA_BYTES,
    Ballot,
    ContestData,
    CountProof,
    EncryptedContest,
    EncryptedSelection,
    ballot_hash,
    challenge_for,
    contest_hash,
    selection_hash,
    total_of,
)
from ballotmesh.suites.standard.fields import Fields
from ballotmesh.support.errors import InputError
from ballotmesh.support.jsonfile import parse_json
from ballotmesh.support.spelling import quote

_Description = TypeVar("_Description", Contest, Selection)
_STATES = {state.value: state for state in BallotState}


def read_ballot(data: bytes, manifest: Manifest, context: Context, max_bytes: int) -> Ballot:
    ballot_id = ""
    try:
        fields = Fields(parse_json(data, "", max_bytes))
        ballot_id = fields.text("object_id")
        return _ballot(fields, ballot_id, manifest, context)
    except InputError as error:
        raise BallotError("format", error.cause, error.place, ballot_id) from None
    except BallotError as error:
        raise BallotError(error.check, error.cause, error.place, ballot_id) from None


def _ballot(fields: Fields, ballot_id: str, manifest: Manifest, context: Context) -> Ballot:
    if fields.digest("manifest_hash") != context.manifest_hash:
        raise BallotError("manifest-hash", "it was made for another manifest")
    style = style_for(manifest, ballot_id, fields.text("style_id"))
    _require_no_nonce(fields)
    entries = _matched(style.contests, fields.children("contests"), "ballot-contests")
    contests = tuple(_contest(entry, contest, context) for contest, entry in entries)
    ballot = Ballot(
        ballot_id,
        style.id,
        context.manifest_hash,
        contests,
        ballot_hash(ballot_id, context.manifest_hash, contests),
        fields.digest("code_seed"),
        fields.whole("timestamp", most=2**63 - 1),
        _STATES.get(fields.whole("state")) if fields.has("state") else None,
    )
    if fields.digest("crypto_hash") != ballot.hash:
        raise BallotError("ballot-hash", "its hash is not that of its id and contests")
    if fields.digest("code") != ballot.code:
        raise BallotError("ballot-code", "its code is not that of its seed, time and hash")
    return ballot


def _matched(
    descriptions: Sequence[_Description], entries: list[Fields], check: str, place: str = ""
) -> Iterator[tuple[_Description, Fields]]:
    """Pairs each description with its one entry, and leaves no entry over."""
    by_id: dict[str, Fields] = {}
    for entry in entries:
        object_id = entry.text("object_id")
        if by_id.setdefault(object_id, entry) is not entry:
            raise BallotError(check, f"{quote(object_id)} appears more than once", place)
    if strangers := by_id.keys() - {description.id for description in descriptions}:
        raise BallotError(check, f"{quote(min(strangers))} does not belong here", place)
    for description in descriptions:
        if description.id not in by_id:
            raise BallotError(check, f"{quote(description.id)} is missing", place)
        entry = by_id[description.id]
        if entry.scalar("description_hash") != description.description_hash:
            cause = f"{quote(description.id)} is not described as in the manifest"
            raise BallotError(check, cause, place)
        _require_no_nonce(entry)
        yield description, entry


def _require_no_nonce(fields: Fields) -> None:
    if fields.has("nonce"):
        raise BallotError("ballot-nonce", "it shows a nonce, and so its votes", fields.place)


def _contest(fields: Fields, contest: Contest, context: Context) -> EncryptedContest:
    place = place_of(contest.id)
    entries = _matched(
        contest.selections + contest.placeholders,
        fields.children("ballot_selections"),
        "ballot-selections",
        place,
    )
    selections = tuple(
        _selection(entry, contest, selection, context) for selection, entry in entries
    )
    total, own_hash = total_of(selections), contest_hash(contest, selections)
    if fields.child("ciphertext_accumulation").pair() != total:
        raise BallotError("limit-proof", "its total is not the product of its selections", place)
    if fields.digest("crypto_hash") != own_hash:
        raise BallotError("ballot-hash", "its hash is not that of its selections", place)

    stated = fields.child("proof")
    if (constant := stated.whole("constant")) != contest.limit:
        cause = f"its proof is for {constant} marks, but the manifest allows {contest.limit}"
        raise BallotError("limit-proof", cause, place)
    limit_proof = CountProof(stated.pair(), stated.proof())
    if limit_proof.proof.challenge != challenge_for(
        context.extended_hash, total, limit_proof.commitments
    ):
        raise BallotError("limit-proof", "its proof's challenge is not the hash it must be", place)
    return EncryptedContest(
        contest, selections, total, limit_proof, _contest_data(fields), own_hash
    )


def _contest_data(contest: Fields) -> ContestData | None:
    if not contest.has("extended_data"):
        return None
    fields = contest.child("extended_data")
    return ContestData(
        fields.residue("pad"),
        fields.number("data", CONTEST_DATA_BYTES),
        fields.number("mac", SCALAR_BYTES),
    )


def _selection(
    fields: Fields, contest: Contest, selection: Selection, context: Context
) -> EncryptedSelection:
    def fault(check: str, cause: str) -> BallotError:
        return BallotError(check, cause, place_of(contest.id, selection.id))

    if fields.flag("is_placeholder_selection") != selection.is_placeholder:
        raise fault("ballot-selections", "it is wrong about being a placeholder")
    ciphertext = fields.child("ciphertext").pair()
    if ciphertext.pad == group.ONE:
        raise fault("ballot-nonce", "its nonce is zero, so anyone can read it")
    own_hash = selection_hash(selection, ciphertext)
    if fields.digest("crypto_hash") != own_hash:
        raise fault("ballot-hash", "its hash is not that of its ciphertext")

    stated = fields.child("proof")
    zero = CountProof(stated.pair("proof_zero_"), stated.proof("proof_zero_"))
    one = CountProof(stated.pair("proof_one_"), stated.proof("proof_one_"))
    challenge = challenge_for(context.extended_hash, ciphertext, zero.commitments, one.commitments)
    if stated.scalar("challenge") != challenge:
        raise fault("selection-proof", "its proof's challenge is not the hash it must be")
    if (zero.proof.challenge + one.proof.challenge) % Q != challenge:
        raise fault("selection-proof", "its proof's two challenges do not add up")
    return EncryptedSelection(selection, ciphertext, (zero, one), own_hash)
