"""Checks a record again with electionguard 1.4.0, which does all the parsing and arithmetic.

The library has no verifier of whole records, so this module applies its checks to each file. It
does not use the library's tally class or its discrete logarithm, whose memory grows with the count.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from itertools import chain
from typing import Any, TypeAlias

from ballotmesh.suites.base.ballot import place_of
from ballotmesh.suites.base.problems import CheckError
from ballotmesh.suites.base.record_format import File, SecondOpinion, Totals
from ballotmesh.suites.base.record_names import MANIFEST
from ballotmesh.suites.standard.record import names
from ballotmesh.suites.standard.reference import electionguard as eg
from ballotmesh.support.limits import MIB
from ballotmesh.support.workers import batches

# A few seconds of the library's work.
_BATCH_BYTES = 1 * MIB
_CHECK = "electionguard"

# By contest id and selection id.
_Ciphertexts: TypeAlias = dict[tuple[str, str], Any]


class LibraryChecks(SecondOpinion):
    name = f"electionguard {version('electionguard')}"

    def check(self, totals: Totals | None) -> Iterator[str]:
        self.progress("electionguard: checking the keys", 0, 0)
        with _parsed(eg.Manifest, self._file(MANIFEST)) as described:
            manifest = eg.InternalManifest(described)
        keys = _guardian_keys([self._file(name) for name in self._names(names.GUARDIANS)])
        yield f"the proofs of the guardians' keys: {len(keys)} guardians"
        election = _Election(manifest, _context(self._file(names.CONTEXT), manifest, keys), keys)
        yield "the manifest's hash, the joint key and the election's hashes, each recomputed"

        sums, spoiled, count = self._check_ballots(election)
        yield f"every ballot's contests, hashes, code and proofs: {count:,} in all"
        with _parsed(eg.PublishedCiphertextTally, self._file(names.ENCRYPTED_TALLY)) as tally:
            stated = {place: selection.ciphertext for place, selection in _selections(tally)}
            _require(stated == sums, names.ENCRYPTED_TALLY, "its sum of the cast ballots differs")
        yield "the encrypted tally, against its own sum of the cast ballots"
        if totals is None:
            return

        self.progress("electionguard: checking the decryption", 0, 0)
        found = election.check_decryption(self._file(names.TALLY), sums)
        _require(found == totals, names.TALLY, "it reads other totals than Ballotmesh does")
        yield "the proof of each share of the tally, and the totals that the shares give"
        pairs = self._spoiled_pairs(spoiled)
        work = batches(pairs, lambda pair: len(pair[0][1]), _BATCH_BYTES)
        if done := sum(self.runner.map(election.check_spoiled, work)):
            yield f"the same for each challenged ballot that was decrypted: {done:,} in all"

    def _check_ballots(self, election: "_Election") -> tuple[_Ciphertexts, dict[str, str], int]:
        """The sums, the name of each spoiled ballot's file by its id, and the number of ballots."""
        folders = names.SUBMITTED_BALLOTS, names.WITHHELD_BALLOTS
        count = sum(1 for _ in self._names(*folders))
        nothing = eg.ElGamalCiphertext(eg.group.ONE_MOD_P, eg.group.ONE_MOD_P)
        sums = {
            (contest.object_id, selection.object_id): nothing
            for contest in election.manifest.contests
            for selection in contest.ballot_selections
        }
        listed = map(self._file, self._names(*folders))
        work = batches(listed, lambda file: len(file[1]), _BATCH_BYTES)
        spoiled: dict[str, str] = {}
        done = 0
        for more_sums, more_spoiled, files in self.runner.map(election.check_ballots, work):
            _add(sums, more_sums)
            spoiled |= more_spoiled
            done += files
            self.progress("electionguard: checking the ballots", done, count)
        return sums, spoiled, done

    def _spoiled_pairs(self, spoiled: dict[str, str]) -> Iterator[tuple[File, File]]:
        """Each decryption's file, with that of its ballot."""
        for name, data in map(self._file, self._names(names.DECRYPTED_BALLOTS)):
            ballot_id = json.loads(data)["object_id"]
            _require(ballot_id in spoiled, name, "it finds no spoiled ballot for this decryption")
            yield (name, data), self._file(spoiled[ballot_id])

    def _names(self, *folders: str) -> Iterator[str]:
        return (name for name, _ in chain.from_iterable(map(self.index.files, folders)))

    def _file(self, name: str) -> File:
        return name, self.read(name)


@dataclass(frozen=True)
class _Election:
    """The library's objects, which go to each worker."""

    manifest: Any
    context: Any
    # By guardian id.
    keys: dict[str, Any]

    def check_ballots(self, files: list[File]) -> tuple[_Ciphertexts, dict[str, str], int]:
        sums: _Ciphertexts = {}
        spoiled = {}
        for name, data in files:
            # The library has no state for a withheld ballot, so that is read without one.
            withheld = name.startswith(names.WITHHELD_BALLOTS)
            kind = eg.CiphertextBallot if withheld else eg.SubmittedBallot
            with _parsed(kind, (name, data)) as ballot:
                is_valid = eg.ballot_is_valid_for_election(
                    ballot, self.manifest, self.context, True
                )
                _require(is_valid, name, "it finds the ballot invalid")
                code = eg.get_ballot_code(ballot.code_seed, ballot.timestamp, ballot.crypto_hash)
                _require(code == ballot.code, name, "it computes another code for the ballot")
                if withheld:
                    continue
                if ballot.state is eg.BallotBoxState.CAST:
                    _add(sums, _ciphertexts(ballot, placeholders=False))
                else:
                    spoiled[ballot.object_id] = name
        return sums, spoiled, len(files)

    def check_spoiled(self, pairs: list[tuple[File, File]]) -> int:
        for decrypted, encrypted in pairs:
            with _parsed(eg.SubmittedBallot, encrypted) as ballot:
                self.check_decryption(decrypted, _ciphertexts(ballot, placeholders=True))
        return len(pairs)

    def check_decryption(self, file: File, ciphertexts: _Ciphertexts) -> Totals:
        totals: Totals = {}
        with _parsed(eg.PlaintextTally, file) as tally:
            for place, selection in _selections(tally):
                where, ciphertext = f"{file[0]}, {place_of(*place)}", ciphertexts[place]
                shares = {share.guardian_id: share for share in selection.shares}
                for guardian_id, key in self.keys.items():
                    is_valid = self._share_is_valid(shares[guardian_id], key, ciphertext)
                    finding = f"it finds guardian {key.sequence_order}'s share false"
                    _require(is_valid, where, finding)
                factors = (shares[guardian_id].share for guardian_id in self.keys)
                value = eg.div_p(ciphertext.data, eg.mult_p(*factors))
                _require(value == eg.g_pow_p(selection.tally), where, "it finds another count")
                totals.setdefault(place[0], {})[place[1]] = selection.tally
        return totals

    def _share_is_valid(self, share: Any, key: Any, ciphertext: Any) -> bool:
        if not share.is_valid(ciphertext, key.key, self.context.crypto_extended_base_hash):
            return False
        if share.recovered_parts is None:
            return True
        # `is_valid` trusts the key that each part brings, and never combines the parts.
        parts = [(self.keys[holder], part) for holder, part in share.recovered_parts.items()]
        numbers = {holder.sequence_order for holder, _ in parts}
        combined = eg.group.ONE_MOD_P
        for holder, part in parts:
            if part.recovery_key != eg.compute_recovery_public_key(holder, key):
                return False
            number = holder.sequence_order
            weight = eg.compute_lagrange_coefficient(number, *(numbers - {number}))
            combined = eg.mult_p(combined, eg.pow_p(part.share, weight))
        return bool(combined == share.share)


def _guardian_keys(files: list[File]) -> dict[str, Any]:
    """By guardian id, in sequence order."""
    keys = []
    for file in files:
        with _parsed(eg.GuardianRecord, file) as guardian:
            commitments, proofs = guardian.election_commitments, guardian.election_proofs
            is_proven = (
                [proof.public_key for proof in proofs] == commitments
                and guardian.election_public_key == commitments[0]
                and all(proof.is_valid() for proof in proofs)
            )
            _require(is_proven, file[0], "it finds a proof of the guardian's key false")
            owner = guardian.guardian_id, guardian.sequence_order
            keys.append(eg.ElectionPublicKey(*owner, commitments[0], commitments, proofs))
    return {key.owner_id: key for key in sorted(keys, key=lambda key: key.sequence_order)}


def _context(file: File, manifest: Any, keys: dict[str, Any]) -> Any:
    with _parsed(eg.CiphertextElectionContext, file) as stated:
        joint = eg.combine_election_public_keys(list(keys.values()))
        context = eg.make_ciphertext_election_context(
            len(keys),
            stated.quorum,
            joint.joint_public_key,
            joint.commitment_hash,
            manifest.manifest_hash,
            stated.extended_data,
        )
        context.configuration = stated.configuration
        for key, value in vars(context).items():
            _require(getattr(stated, key) == value, file[0], f"it computes another {key}")
    return context


def _selections(tally: Any) -> Iterator[tuple[tuple[str, str], Any]]:
    for contest_id, contest in tally.contests.items():
        for selection_id, selection in contest.selections.items():
            yield (contest_id, selection_id), selection


def _ciphertexts(ballot: Any, *, placeholders: bool) -> _Ciphertexts:
    return {
        (contest.object_id, selection.object_id): selection.ciphertext
        for contest in ballot.contests
        for selection in contest.ballot_selections
        if placeholders or not selection.is_placeholder_selection
    }


def _add(sums: _Ciphertexts, more: _Ciphertexts) -> None:
    for place, ciphertext in more.items():
        sums[place] = eg.elgamal_add(sums[place], ciphertext) if place in sums else ciphertext


@contextmanager
def _parsed(kind: Any, file: File) -> Iterator[Any]:
    """The library raises errors of many kinds for a file that it cannot use."""
    name, data = file
    try:
        yield eg.from_raw(kind, data)
    except CheckError:
        raise
    except Exception as error:
        detail = f"electionguard cannot use this file: {type(error).__name__}: {str(error)[:200]!r}"
        raise CheckError(_CHECK, name, detail) from None


def _require(holds: bool, where: str, finding: str) -> None:
    if not holds:
        raise CheckError(_CHECK, where, f"electionguard disagrees: {finding}")
