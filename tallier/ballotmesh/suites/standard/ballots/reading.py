"""Reads a stranger's ballot, making every check that needs no exponentiation.

The manifest decides what a ballot must hold and in what order. The ballot's own `sequence_order`
fields are in no hash, and are wrong in the library's sample record, so they are not read.
"""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct

from ballotmesh.groups.elements import Ciphertext
from ballotmesh.groups.modp import group
from ballotmesh.groups.modp.constants import Q
from ballotmesh.model.manifest import Contest, Manifest, Selection
from ballotmesh.suites import Context, Proof
from ballotmesh.suites.base.ballot import BallotError, BallotState, place_of
from ballotmesh.suites.base.record_json import Unsigned
from ballotmesh.suites.base.scheme import style_for
from ballotmesh.suites.standard.ballots.model import (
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
from ballotmesh.suites.standard.values import (
    Described,
    Hex,
    Named,
    Pair,
    PairProof,
    Residue,
    Scalar,
    WideHex,
)
from ballotmesh.support.errors import InputError
from ballotmesh.support.jsonfile import parse_json
from ballotmesh.support.schema import validate
from ballotmesh.support.spelling import quote

_STATES = {state.value: state for state in BallotState}


class _SelectionProof(Struct, rename=lambda name: name if name == "challenge" else f"proof_{name}"):
    zero_pad: Residue
    zero_data: Residue
    zero_challenge: Scalar
    zero_response: Scalar
    one_pad: Residue
    one_data: Residue
    one_challenge: Scalar
    one_response: Scalar
    challenge: Scalar


class _Selection(Described):
    ciphertext: Pair
    crypto_hash: Scalar
    is_placeholder_selection: bool
    proof: _SelectionProof
    nonce: Any = None


class _LimitProof(PairProof):
    constant: Unsigned


class _ContestData(Struct):
    pad: Residue
    data: WideHex
    mac: Hex


class _Contest(Described):
    ballot_selections: list[_Selection]
    ciphertext_accumulation: Pair
    crypto_hash: Scalar
    proof: _LimitProof
    extended_data: _ContestData | None = None
    nonce: Any = None


class _Ballot(Named):
    style_id: str
    manifest_hash: Scalar
    code_seed: Scalar
    contests: list[_Contest]
    code: Scalar
    timestamp: Annotated[int, Meta(ge=0, le=2**63 - 1)]
    crypto_hash: Scalar
    state: Unsigned | None = None
    nonce: Any = None


_Description = TypeVar("_Description", Contest, Selection)
_Entry = TypeVar("_Entry", _Contest, _Selection)


def read_ballot(data: bytes, manifest: Manifest, context: Context, max_bytes: int) -> Ballot:
    ballot_id = ""
    try:
        value = parse_json(data, "", max_bytes)
        ballot_id = validate(value, Named).object_id
        return _ballot(validate(value, _Ballot), manifest, context)
    except InputError as error:
        raise BallotError("format", error.cause, error.place, ballot_id) from None
    except BallotError as error:
        raise BallotError(error.check, error.cause, error.place, ballot_id) from None


def _ballot(stated: _Ballot, manifest: Manifest, context: Context) -> Ballot:
    if stated.manifest_hash != context.manifest_hash:
        raise BallotError("manifest-hash", "it was made for another manifest")
    style = style_for(manifest, stated.object_id, stated.style_id)
    _require_no_nonce(stated)
    entries = _matched(style.contests, stated.contests, "ballot-contests")
    contests = tuple(_contest(entry, contest, context) for contest, entry in entries)
    ballot = Ballot(
        stated.object_id,
        style.id,
        context.manifest_hash,
        contests,
        ballot_hash(stated.object_id, context.manifest_hash, contests),
        bytes(stated.code_seed),
        stated.timestamp,
        _STATES.get(stated.state or 0),
    )
    if stated.crypto_hash != ballot.hash:
        raise BallotError("ballot-hash", "its hash is not that of its id and contests")
    if stated.code != ballot.code:
        raise BallotError("ballot-code", "its code is not that of its seed, time and hash")
    return ballot


def _matched(
    descriptions: Sequence[_Description], entries: list[_Entry], check: str, place: str = ""
) -> Iterator[tuple[_Description, _Entry]]:
    """Pairs each description with its one entry, and leaves no entry over."""
    by_id: dict[str, _Entry] = {}
    for entry in entries:
        object_id = entry.object_id
        if by_id.setdefault(object_id, entry) is not entry:
            raise BallotError(check, f"{quote(object_id)} appears more than once", place)
    if unknown := by_id.keys() - {description.id for description in descriptions}:
        raise BallotError(check, f"{quote(min(unknown))} does not belong here", place)
    for description in descriptions:
        if description.id not in by_id:
            raise BallotError(check, f"{quote(description.id)} is missing", place)
        entry = by_id[description.id]
        if int(entry.description_hash) != description.description_hash:
            cause = f"{quote(description.id)} is not described as in the manifest"
            raise BallotError(check, cause, place)
        yield description, entry


def _require_no_nonce(stated: _Ballot | _Contest | _Selection, *ids: str) -> None:
    if stated.nonce is not None:
        place = place_of(*ids) if ids else ""
        raise BallotError("ballot-nonce", "it shows a nonce, and so its votes", place)


def _contest(stated: _Contest, contest: Contest, context: Context) -> EncryptedContest:
    _require_no_nonce(stated, contest.id)
    place, descriptions = place_of(contest.id), contest.selections + contest.placeholders
    entries = _matched(descriptions, stated.ballot_selections, "ballot-selections", place)
    selections = tuple(
        _selection(entry, contest, selection, context) for selection, entry in entries
    )
    total, own_hash = total_of(selections), contest_hash(contest, selections)
    if stated.ciphertext_accumulation.pair != total:
        raise BallotError("limit-proof", "its total is not the product of its selections", place)
    if stated.crypto_hash != own_hash:
        raise BallotError("ballot-hash", "its hash is not that of its selections", place)

    if (constant := stated.proof.constant) != contest.limit:
        cause = f"its proof is for {constant} marks, but the manifest allows {contest.limit}"
        raise BallotError("limit-proof", cause, place)
    proof = CountProof(stated.proof.pair, stated.proof.proof)
    if proof.proof.challenge != challenge_for(context.extended_hash, total, proof.commitments):
        raise BallotError("limit-proof", "its proof's challenge is not the hash it must be", place)
    sealed = stated.extended_data
    contest_data = ContestData(sealed.pad, sealed.data, sealed.mac) if sealed else None
    return EncryptedContest(contest, selections, total, proof, contest_data, own_hash)


def _selection(
    stated: _Selection, contest: Contest, selection: Selection, context: Context
) -> EncryptedSelection:
    def fault(check: str, cause: str) -> BallotError:
        return BallotError(check, cause, place_of(contest.id, selection.id))

    _require_no_nonce(stated, contest.id, selection.id)
    if stated.is_placeholder_selection != selection.is_placeholder:
        raise fault("ballot-selections", "it is wrong about being a placeholder")
    ciphertext, proof = stated.ciphertext.pair, stated.proof
    if ciphertext.pad == group.ONE:
        raise fault("ballot-nonce", "its nonce is zero, so anyone can read it")
    own_hash = selection_hash(selection, ciphertext)
    if stated.crypto_hash != own_hash:
        raise fault("ballot-hash", "its hash is not that of its ciphertext")

    zero = _branch(proof.zero_pad, proof.zero_data, proof.zero_challenge, proof.zero_response)
    one = _branch(proof.one_pad, proof.one_data, proof.one_challenge, proof.one_response)
    challenge = challenge_for(context.extended_hash, ciphertext, zero.commitments, one.commitments)
    if int(proof.challenge) != challenge:
        raise fault("selection-proof", "its proof's challenge is not the hash it must be")
    if (zero.proof.challenge + one.proof.challenge) % Q != challenge:
        raise fault("selection-proof", "its proof's two challenges do not add up")
    return EncryptedSelection(selection, ciphertext, (zero, one), own_hash)


def _branch(pad: Residue, data: Residue, challenge: Scalar, response: Scalar) -> CountProof:
    commitments = Ciphertext(bytes(pad), bytes(data))
    return CountProof(commitments, Proof(int.from_bytes(challenge), int.from_bytes(response)))
