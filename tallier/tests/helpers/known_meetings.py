"""Meetings whose guardians' secrets a test knows, so that polls are keyed and counted unboarded."""

import random

from helpers.elections import referendum, votes
from helpers.known_keys import KnownKeys, coefficient_for

from ballotmesh.protocol import Certificate, Member, PollRules, Terms
from ballotmesh.protocol.certificate import confirm_for
from ballotmesh.protocol.wire import Signer, open_envelope, pb, seal
from ballotmesh.protocol.wire.digests import approval_digest, key_fingerprint
from ballotmesh.roles.officer.count.decrypting import store_counts, write_record
from ballotmesh.roles.officer.count.results import results_of
from ballotmesh.roles.officer.exports import write_public_file
from ballotmesh.roles.officer.file_names import PANEL_NAME
from ballotmesh.roles.officer.intake.casting import cast_ballots
from ballotmesh.roles.officer.meeting import Meeting
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.closing import request_of
from ballotmesh.roles.officer.polling.handover import close_and_pack
from ballotmesh.suites import Binding, Context
from ballotmesh.support.progress import unwatched

NAMES = "Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"


def signer_of(member):
    """The identity key of the panel's member with that number."""
    return Signer(bytes([member]) * 32)


def known_ceremony(charter, seed=0):
    """The entries that its guardians would sign, and their secrets."""
    suite, rng = charter.suite, random.Random(charter.digest + bytes([seed]))
    polynomials = [
        [rng.randrange(1, suite.order) for _ in range(charter.terms.quorum)]
        for _ in charter.guardians
    ]
    rows = tuple(
        tuple(
            coefficient_for(secret, rng, suite, Binding(charter.digest, guardian, index))
            for index, secret in enumerate(polynomial)
        )
        for guardian, polynomial in enumerate(polynomials, 1)
    )
    context = Context(suite, charter.digest, charter.offer.message.offer.manifest_hash, rows)
    confirm, entries = confirm_for(context), []
    live = pb.Live(key_fingerprint=key_fingerprint(charter.digest, confirm))
    for guardian, row in enumerate(rows, 1):
        bodies = [{"coefficient": _on_wire(*entry)} for entry in enumerate(row)]
        for body in (*bodies, {"confirm": confirm}, {"live": live}):
            message = pb.Message(charter=charter.digest, sender=guardian, **body)
            entries.append(open_envelope(seal(message, guardian_signer(charter, guardian))))
    return entries, KnownKeys(context, polynomials, rng)


def guardian_signer(charter, guardian):
    key = charter.member(guardian).identity_key
    return next(s for s in map(signer_of, range(1, 256)) if s.public_key == key)


def _on_wire(index, coefficient):
    challenge, response = coefficient.proof.to_wire()
    proof = pb.Proof(challenge=challenge, response=response)
    return pb.Coefficient(index=index, commitment=coefficient.commitment, proof=proof)


class KnownMeeting(Meeting):
    """A meeting with its panel. `terms` are those of Terms, such as `registrar_key`."""

    def __init__(self, folder, guardians=3, quorum=2, *, rules=None, suite="p256", **terms):
        Meeting.create(folder, "Annual meeting").close()
        super().__init__(folder)
        roster = tuple(Member(NAMES[n], signer_of(n + 1).public_key) for n in range(guardians))
        if self.panel is None:
            self.set_panel(Terms(roster, quorum, suite=suite, **terms), rules or PollRules())
        self.panel_file = self.folder / PANEL_NAME

    def put(self, ballot=None, members=None):
        """A poll with a live key, not yet open. `ballot` is a Manifest or a Draft."""
        item = self.agenda.add(ballot or referendum(), again=True)
        election = self.begin_poll(item, members or self.panel.members)
        entries, _ = known_ceremony(election.charter)
        election.accept_key(Certificate.assemble(election.charter, entries, self.panel))
        write_public_file(election)
        return election

    def open(self, ballot=None, members=None):
        election = self.put(ballot, members)
        BallotBox(election).open()
        return election

    def cast(self, election, *choices, prefix="ballot"):
        ballots = votes(election.manifest, *choices, prefix=prefix)
        return cast_ballots(election, lambda: ballots, prefix)

    def count(self, election, present=None):
        """Closes the poll, counts it and writes its record. Returns the Results."""
        close_and_pack(election, unwatched)
        request, tables = request_of(election), election.store.count
        present = list(present or election.charter.guardians)
        _, keys = known_ceremony(election.charter)
        with self.store.transaction():
            for guardian in present:
                signer = guardian_signer(election.charter, guardian)
                tables.add_approval(
                    guardian, signer.sign(approval_digest(request.digest, guardian))
                )
            for number, target in enumerate(request.targets):
                tables.add_shares(number, keys.shares(target.ciphertext, present))
        store_counts(election, request, present)
        write_record(election)
        return results_of(election)

    def hold(self, *choices, ballot=None, members=None):
        """A whole poll without a roll, with one ballot for each choice, as `votes` makes them."""
        election = self.open(ballot, members)
        self.cast(election, *choices)
        self.count(election)
        return election
