"""A guardian whose holder has taken its identity key, and signs edits of what the board says."""

import random

from helpers.known_keys import SUITE, coefficient_for
from system.cheats.scenes import address, copy_of, flipped, stored

from ballotmesh.boards.link import USB_BOARD
from ballotmesh.protocol.wire import Signer, pb, seal
from ballotmesh.protocol.wire.digests import announcement_digest
from ballotmesh.support.hashing import tagged_hash

DROP = object()
USB_HOST = USB_BOARD - 1


class Cheat:
    def __init__(self, trial, number=3):
        self.trial = trial
        self.number = number
        self.address = address(trial, number)
        self.tap = trial.taps[number]
        self.signer = Signer(stored(trial, number).identity_seed)
        # By kind of message. An edit gets the message and whom it is for, and changes the message
        # in place or returns DROP. The board's own code is honest, and would complain.
        self.edits = {"complaint": lambda _message, _to: DROP}
        self.relays = lambda _passing: True
        self.tap.rule = self._rule

    def on(self, *kinds):
        def register(edit):
            self.edits |= dict.fromkeys(kinds, edit)
            return edit

        return register

    def withhold(self, *kinds):
        self.on(*kinds)(lambda _message, _to: DROP)

    def announce(self, coefficients, to=lambda _address: True):
        """Commits to these and announces them, in place of the board's own."""

        @self.on("commit", "coefficient")
        def replace(message, destination):
            if to(destination):
                put_announcement(message, coefficients)

    def sign(self, **body):
        charter = self.trial.election.charter.digest
        return seal(pb.Message(charter=charter, sender=self.number, **body), self.signer)

    def own_key(self):
        seed = stored(self.trial, self.number).election.seed
        return int.from_bytes(tagged_hash("coefficient", seed, 0)) % SUITE.order

    def _rule(self, passing):
        signed = passing.signed
        if passing.source != self.address:
            return signed.envelope if self.relays(passing) else None
        edit = self.edits.get(signed.kind)
        if edit is None or passing.destination == USB_HOST or signed.message.sender != self.number:
            return signed.envelope
        message = copy_of(signed.message)
        if edit(message, passing.destination) is DROP:
            return None
        return seal(message, self.signer if signed.signature else None)


def put_announcement(message, coefficients):
    if message.HasField("commit"):
        commitments = [coefficient.commitment for coefficient in coefficients]
        digest = announcement_digest(message.charter, message.sender, commitments)
        message.commit.announcement_digest = digest
    else:
        put_coefficient(message, coefficients[message.coefficient.index])


def put_coefficient(message, coefficient):
    entry = message.coefficient
    entry.commitment = coefficient.commitment
    entry.proof.challenge, entry.proof.response = coefficient.proof.to_wire()


def proven_key(*secrets):
    return [coefficient_for(secret, random.Random(secret)) for secret in secrets]


def spoil_backup_for_1(message, _to):
    if message.recipient == 1:
        message.backup.sealed = flipped(message.backup.sealed)
