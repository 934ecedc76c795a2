"""An election run with electionguard 1.4.0 alone, on one core."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import starmap
from pathlib import Path
from typing import Any

from ballotmesh.model.manifest import Manifest, PlainBallot
from ballotmesh.suites import Coefficient, Context, Device, Proof
from ballotmesh.suites.registry import suite_named
from ballotmesh.suites.standard.reference import electionguard as eg

DEVICE = Device(1, 1, 1, "hall")


class _InThisProcess:
    """Stands in for the library's Scheduler, whose pools would only add to its CPU time."""

    def schedule(self, task: Callable[..., Any], arguments: Iterable[Any], **_: Any) -> list[Any]:
        return list(starmap(task, arguments))


class LibraryElection:
    def __init__(self, manifest: Manifest, guardians: int, quorum: int) -> None:
        """Holds the key ceremony."""
        self.described = eg.serialize.from_raw(eg.manifest.Manifest, manifest.file_bytes)
        self.internal = eg.manifest.InternalManifest(self.described)
        self.guardians = [
            eg.guardian.Guardian.from_nonce(f"guardian-{number}", number, guardians, quorum)
            for number in range(1, guardians + 1)
        ]
        details = eg.key_ceremony.CeremonyDetails(guardians, quorum)
        mediator = eg.key_ceremony_mediator.KeyCeremonyMediator("mediator", details)
        self._hold_ceremony(mediator)
        joint = mediator.publish_joint_key()
        self.context = eg.election.make_ciphertext_election_context(
            guardians,
            quorum,
            joint.joint_public_key,
            joint.commitment_hash,
            self.internal.manifest_hash,
        )
        self.device = eg.encrypt.EncryptionDevice(**vars(DEVICE))
        self._encrypter = eg.encrypt.EncryptionMediator(self.internal, self.context, self.device)

    def _hold_ceremony(self, mediator: Any) -> None:
        for guardian in self.guardians:
            mediator.announce(guardian.share_key())
        for guardian in self.guardians:
            for key in mediator.share_announced(guardian.id):
                guardian.save_guardian_key(key)
            guardian.generate_election_partial_key_backups()
            backups = guardian.share_election_partial_key_backups()
            mediator.receive_backups([one for one in backups if one.designated_id != guardian.id])
        for guardian in self.guardians:
            for backup in mediator.share_backups(guardian.id):
                guardian.save_election_partial_key_backup(backup)
                verdict = guardian.verify_election_partial_key_backup(backup.owner_id)
                mediator.receive_backup_verifications([verdict])

    def our_context(self) -> Context:
        """The same keys, so that both programs can work on the same ballots."""
        coefficients = tuple(
            tuple(
                Coefficient(
                    int(proof.public_key).to_bytes(512),
                    Proof(int(proof.challenge), int(proof.response)),
                )
                for proof in guardian.publish().election_proofs
            )
            for guardian in self.guardians
        )
        return Context(
            suite_named("standard"),
            b"",
            int(self.internal.manifest_hash).to_bytes(32),
            coefficients,
        )

    def plaintext(self, ballot: PlainBallot) -> Any:
        contests = [
            eg.ballot.PlaintextBallotContest(
                contest.object_id,
                [
                    eg.ballot.PlaintextBallotSelection(selection.object_id, 1)
                    for selection in contest.ballot_selections
                    if selection.object_id in ballot.marks.get(contest.object_id, ())
                ],
            )
            for contest in self.internal.get_contests_for(ballot.style_id)
        ]
        return eg.ballot.PlaintextBallot(ballot.id, ballot.style_id, contests)

    def encrypt(self, ballot: PlainBallot) -> Any:
        return self._encrypter.encrypt(self.plaintext(ballot))

    def accepts(self, ballot: Any) -> bool:
        check = eg.ballot_validator.ballot_is_valid_for_election
        return bool(check(ballot, self.internal, self.context, True))

    def run(
        self,
        folder: Path,
        cast: Sequence[PlainBallot],
        spoiled: Sequence[PlainBallot] = (),
        missing: Collection[int] = (),
    ) -> None:
        """Encrypts each ballot, checks it once, counts, and writes the record."""
        ballots = [eg.ballot_box.cast_ballot(self.encrypt(plain)) for plain in cast]
        ballots += [eg.ballot_box.spoil_ballot(self.encrypt(plain)) for plain in spoiled]
        tally = eg.tally.CiphertextTally("election-results", self.internal, self.context)
        for ballot in ballots:
            if not tally.append(ballot, True, _InThisProcess()):
                raise AssertionError("the library refused its own ballot")
        opened = ballots[len(cast) :]
        mediator = self._decrypt(tally, opened, missing)

        def write(value: Any, name: str, subfolder: str = "") -> None:
            eg.serialize.to_file(value, name, str(folder / subfolder))

        write(self.described, "manifest")
        write(eg.constants.get_constants(), "constants")
        write(self.context, "context")
        write(self.device, f"device_{DEVICE.device_id}", "encryption_devices")
        for guardian in self.guardians:
            write(guardian.publish(), f"guardian_{guardian.id}", "guardians")
        for ballot in ballots:
            write(ballot, f"submitted_ballot_{ballot.object_id}", "submitted_ballots")
        for plain in mediator.get_plaintext_ballots(opened, self.described).values():
            write(plain, f"spoiled_ballot_{plain.object_id}", "spoiled_ballots")
        write(tally.publish(), "encrypted_tally")
        write({"coefficients": mediator.get_lagrange_coefficients()}, "coefficients")
        write(mediator.get_plaintext_tally(tally, self.described), "tally")

    def _decrypt(self, tally: Any, opened: list[Any], missing: Collection[int]) -> Any:
        context = self.context
        mediator = eg.decryption_mediator.DecryptionMediator("mediator", context)
        absent = [guardian for guardian in self.guardians if guardian.sequence_order in missing]
        present = [guardian for guardian in self.guardians if guardian not in absent]
        for guardian in present:
            shares = guardian.compute_ballot_shares(opened, context)
            mediator.announce(
                guardian.share_key(), guardian.compute_tally_share(tally, context), shares
            )
        for dealer in absent:
            mediator.announce_missing(dealer.share_key())
            for guardian in present:
                mediator.receive_tally_compensation_share(
                    guardian.compute_compensated_tally_share(dealer.id, tally, context)
                )
                mediator.receive_ballot_compensation_shares(
                    guardian.compute_compensated_ballot_shares(dealer.id, opened, context)
                )
        if absent:
            mediator.reconstruct_shares_for_tally(tally)
            mediator.reconstruct_shares_for_ballots(opened)
        return mediator
