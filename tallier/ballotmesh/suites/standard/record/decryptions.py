"""Checks a decrypted tally or ballot: each share's proof, and the count that the shares give."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ballotmesh.groups.elements import Ciphertext, Element
from ballotmesh.groups.modp import group
from ballotmesh.groups.modp.batch import Batch, suspects
from ballotmesh.suites import DecryptionError, Share, Target, combine_shares
from ballotmesh.suites.base.ballot import place_of
from ballotmesh.suites.base.problems import CheckError, Problem, ballot_named, noting
from ballotmesh.suites.base.record_format import Findings, Keys, NonceUse
from ballotmesh.suites.standard.ballots.reading import read_ballot
from ballotmesh.suites.standard.fields import Fields
from ballotmesh.suites.standard.hashing import scalar_bytes
from ballotmesh.suites.standard.record.files import fields_of, members_by_id
from ballotmesh.suites.standard.record.keys import guardian_named
from ballotmesh.suites.standard.suite import share_challenge
from ballotmesh.support.spelling import quote


class DecryptedFile(NamedTuple):
    name: str
    data: bytes
    # What it must decrypt: the tally's targets, or a challenged ballot's bytes.
    encrypted: Sequence[Target] | bytes


class _StatedShare(NamedTuple):
    share: Share
    pad: Element
    commitments: Ciphertext
    where: str


class _StatedCount(NamedTuple):
    target: Target
    tally: int
    value: bytes
    factors: dict[int, bytes]
    shares: list[_StatedShare]
    where: str


@dataclass(frozen=True)
class DecryptionChecker:
    keys: Keys
    present: tuple[int, ...]

    def __call__(self, files: Sequence[DecryptedFile]) -> Findings:
        problems: list[Problem] = []
        counts: list[_StatedCount] = []
        for file in files:
            with noting(problems), fields_of(file.name, file.data) as fields:
                counts += self._read_file(fields, file)
        shares = [share for count in counts for share in count.shares]
        problems += (
            Problem("share-proof", stated.where, "its proof of correct decryption is false")
            for stated in suspects(shares, self._add_to_batch)
        )
        if not problems:
            for count in counts:
                with noting(problems):
                    self._check_count(count)
        return Findings(
            len(files),
            problems,
            [(stated.target, stated.tally) for stated in counts if stated.target.ballot_id is None],
            [
                NonceUse(
                    hashlib.sha256(stated.commitments.pad).digest(),
                    scalar_bytes(stated.share.proof.challenge),
                    stated.where,
                )
                for stated in shares
            ],
        )

    def _read_file(self, fields: Fields, file: DecryptedFile) -> Iterator[_StatedCount]:
        if isinstance(file.encrypted, bytes):
            targets, owner = (
                self._targets_on(file.encrypted),
                ballot_named(fields.text("object_id")),
            )
        else:
            targets, owner = file.encrypted, file.name
        by_contest: dict[str, dict[str, Target]] = {}
        for target in targets:
            by_contest.setdefault(target.contest_id, {})[target.selection_id] = target
        contests = members_by_id(fields, "contests", by_contest)
        for contest in self.keys.scheme.manifest.contests:
            if contest.id in by_contest:
                # Earlier versions of the library also published a ballot's placeholders.
                real, known = [entry.id for entry in contest.selections], by_contest[contest.id]
                selections = members_by_id(contests[contest.id], "selections", real, known)
                for selection_id, selection in selections.items():
                    where = f"{owner}, {place_of(contest.id, selection_id)}"
                    yield self._read_count(selection, known[selection_id], where)

    def _targets_on(self, ballot_data: bytes) -> Sequence[Target]:
        scheme = self.keys.scheme
        ballot = read_ballot(ballot_data, scheme.manifest, scheme.context, scheme.max_ballot_bytes)
        return [
            Target(ballot.id, contest.description.id, entry.description.id, entry.ciphertext, 1)
            for contest in ballot.contests
            for entry in contest.selections
        ]

    def _read_count(self, fields: Fields, target: Target, where: str) -> _StatedCount:
        if fields.child("message").pair() != target.ciphertext:
            detail = "what was decrypted is not what the ballots give"
            raise CheckError("decrypted-ciphertext", where, detail)
        entries = fields.children("shares")
        if sorted(entry.text("guardian_id") for entry in entries) != sorted(self._numbers):
            raise CheckError("share-set", where, "it must have one share for each guardian")
        return _StatedCount(
            target,
            fields.whole("tally"),
            fields.residue("value"),
            {self._numbers[entry.text("guardian_id")]: entry.residue("share") for entry in entries},
            [share for entry in entries for share in self._read_shares(entry, target, where)],
            where,
        )

    def _read_shares(self, fields: Fields, target: Target, place: str) -> Iterator[_StatedShare]:
        dealer_id = fields.text("guardian_id")
        dealer, where = self._numbers[dealer_id], f"{place}, {guardian_named(dealer_id)}"
        is_present = dealer in self.present
        if fields.has("proof") != is_present or fields.has("recovered_parts") == is_present:
            detail = "a present guardian must give a proof, and a missing one recovered parts"
            raise CheckError("share-set", where, detail)
        if is_present:
            yield self._read_share(fields, target, dealer, dealer, where)
            return
        parts = fields.child("recovered_parts")
        if sorted(self._numbers.get(holder_id, 0) for holder_id in parts) != list(self.present):
            raise CheckError("share-set", where, "it must have a part from each present guardian")
        for holder_id in parts:
            part, holder = parts.child(holder_id), self._numbers[holder_id]
            where = f"{place}, {guardian_named(holder_id)} for the missing {quote(dealer_id)}"
            if (part.text("guardian_id"), part.text("missing_guardian_id")) != (
                holder_id,
                dealer_id,
            ):
                raise CheckError("share-set", where, "the part names other guardians")
            if part.residue("recovery_key") != self.keys.scheme.context.share_key(holder, dealer):
                detail = "its recovery key does not follow from the missing guardian's commitments"
                raise CheckError("recovery-key", where, detail)
            yield self._read_share(part, target, holder, dealer, where)

    def _read_share(
        self, fields: Fields, target: Target, guardian: int, dealer: int, where: str
    ) -> _StatedShare:
        if fields.text("object_id") != target.selection_id:
            raise CheckError("share-set", where, "the share names another selection")
        stated = fields.child("proof")
        share = Share(guardian, dealer, fields.residue("share"), stated.proof())
        commitments, extended_hash = stated.pair(), self.keys.scheme.context.extended_hash
        if share.proof.challenge != share_challenge(
            extended_hash, target.ciphertext, commitments, share.value
        ):
            raise CheckError("share-proof", where, "its challenge is not the hash it must be")
        return _StatedShare(share, target.ciphertext.pad, commitments, where)

    def _add_to_batch(self, batch: Batch, stated: _StatedShare) -> None:
        """a * key^c = g^v  and  b * share^c = pad^v. The key and the pad have been checked."""
        (guardian, dealer, value, (challenge, response)), pad, (a, b), _ = stated
        key_weight, share_weight = batch.weigh(a), batch.weigh(b)
        key = self.keys.scheme.context.share_key(guardian, dealer)
        batch.add_member(key, -key_weight * challenge)
        batch.add_member(group.GENERATOR, key_weight * response)
        batch.add_image(value, share_weight * challenge)
        batch.add_member(pad, share_weight * response)

    def _check_count(self, stated: _StatedCount) -> None:
        context, target = self.keys.scheme.context, stated.target
        shares = (entry.share for entry in stated.shares)
        try:
            found = combine_shares(context, target.ciphertext, shares, self.present, target.most)
        except DecryptionError as error:
            raise CheckError("count", stated.where, str(error)) from None
        for guardian_id, number in self._numbers.items():
            if stated.factors[number] != found.factors[number - 1]:
                where = f"{stated.where}, {guardian_named(guardian_id)}"
                raise CheckError("recovered-share", where, "it is not what its parts give")
        if stated.tally != found.count:
            detail = f"it says {stated.tally:,}, but the shares decrypt to {found.count:,}"
            raise CheckError("count", stated.where, detail)
        if stated.value != context.suite.generator_power(found.count):
            raise CheckError("count", stated.where, "its value is not g to the power of its count")

    @property
    def _numbers(self) -> Mapping[str, int]:
        return self.keys.guardian_numbers
