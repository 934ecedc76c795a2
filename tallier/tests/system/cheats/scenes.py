"""What the cheats have in common: looking into boards, waiting on them, and starting over."""

import time
from typing import NamedTuple
from unittest import mock

from helpers.elections import PATIENT, command, counts

from ballotmesh.apps.rehearsal import holders
from ballotmesh.protocol.judge import Judge
from ballotmesh.protocol.wire import pb, seal
from ballotmesh.protocol.wire.entries import position_of, want
from ballotmesh.record.verifier import verify_record
from ballotmesh.roles.officer.count.decrypting import write_record
from ballotmesh.roles.officer.key.ceremony import ComplaintError
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.support.hashing import tagged_hash

# Ends a test that has hung. None passes or fails by how long it takes short of that.
HUNG_S = PATIENT.absent_after_s
# A copy of the key store is a checksum, a version, a generation and the contents.
_CHECKSUM_END, _CONTENTS_AT = 32, 40


def polls():
    """For a loop that goes on until something has happened."""
    deadline_s = time.monotonic() + HUNG_S
    while time.monotonic() < deadline_s:
        yield
    raise AssertionError("what the test waits for has not happened")


def eventually(condition):
    for _ in polls():
        if found := condition():
            return found
        time.sleep(0.02)
    return None


def key_copies(trial, number, record=0):
    """Record 0 is the board's own, and the slots follow."""
    return [trial.boards.board_folder(number) / f"key-{2 * record + copy}" for copy in (0, 1)]


def _contents(trial, number, record):
    return key_copies(trial, number, record)[0].read_bytes()[_CONTENTS_AT:]


class Stored(NamedTuple):
    board: pb.KeyStore
    # The newest poll, and the record that holds it.
    election: pb.StoredElection
    record: int | None

    @property
    def identity_seed(self):
        return self.board.identity_seed

    @property
    def enrolment(self):
        return self.board.enrolment


def stored(trial, number):
    """The board's key store, as whoever holds a development board can read it."""
    board = pb.KeyStore.FromString(_contents(trial, number, 0))
    if not board.polls:
        return Stored(board, pb.StoredElection(), None)
    record = 1 + board.polls[-1].slot
    return Stored(board, pb.StoredElection.FromString(_contents(trial, number, record)), record)


def rewrite_store(trial, number, contents):
    trial.boards.switch_off(number)
    for path in key_copies(trial, number, contents.record):
        rest = path.read_bytes()[_CHECKSUM_END:_CONTENTS_AT] + contents.election.SerializeToString()
        path.write_bytes(tagged_hash("key store", rest) + rest)
    trial.boards.switch_on(number)


def stages(trial, numbers=(1, 2, 3)):
    return [stored(trial, number).election.stage for number in numbers]


def address(trial, number):
    return trial.terms.roster[number - 1].address


def reboot(trial, number):
    trial.boards.switch_off(number)
    trial.boards.switch_on(number)


def copy_of(message):
    return pb.Message.FromString(message.SerializeToString())


def flipped(data):
    return data[:-1] + bytes([data[-1] ^ 1])


class Caller:
    """Talks to boards through the root, and is bound by none of the tallier's rules."""

    def __init__(self, trial):
        self.trial = trial
        self.mesh = trial.mesh()

    def __enter__(self):
        self.mesh.__enter__()
        return self

    def __exit__(self, *_):
        self.mesh.__exit__()

    def ask(self, number, envelope, is_answer):
        """Repeats the question until it is answered. The board may be any in the mesh."""
        target, topic = address(self.trial, number), envelope.hex() + str(time.monotonic())
        for _ in polls():
            self.mesh.nudge(target, topic, 0.5, lambda: envelope)
            for source, signed in self.mesh.listen(0.05):
                if source == target and is_answer(signed):
                    return signed
        return None

    def answer(self, number, message, signer=None):
        """A status, a refusal or shares. The message is the tallier's unless it has a signer."""
        message.serial = self.mesh.serial = self.mesh.serial + 1
        message.charter = message.charter or self.trial.election.charter.digest

        def is_answer(signed):
            """Shares bear no serial, and those for an earlier question may still be coming."""
            dealers = sum(1 << share.dealer - 1 for share in signed.message.shares.shares)
            return signed.message.serial == message.serial or 0 < dealers == message.decrypt.dealers

        return self.ask(number, seal(message, signer or self.trial.election.signer), is_answer)

    def refusal(self, number, message, signer=None):
        """REASON_NONE if the board took it."""
        return self.answer(number, message, signer).message.refusal.reason

    def refusal_of_envelope(self, number, envelope):
        """For a message that gets no answer if it is taken: a query follows it down one lane."""
        target = address(self.trial, number)
        self.status(number)
        serial = self.mesh.serial = self.mesh.serial + 1
        for data in (envelope, seal(pb.Message(serial=serial, query=pb.Query()))):
            eventually(lambda data=data: self.mesh.link.send(target, data))
        for _ in polls():
            for source, signed in self.mesh.listen(0.05):
                if source == target and (
                    signed.kind == "refusal" or signed.message.serial == serial
                ):
                    return signed.message.refusal.reason
        return None

    def status(self, number):
        return self.answer(number, pb.Message(query=pb.Query())).message.status

    def lock_for(self, request, approvers):
        """With the approvals that these boards give. Their holders must have approved."""
        envelope = self.trial.election.sign(pb.Message(request=request.fields), request.charter)
        lock = pb.Lock(request=request.fields)
        for number in approvers:
            signed = self.ask(
                number, envelope, lambda x: x.message.approval.request_digest == request.digest
            )
            lock.approvals.add(guardian=number, signature=signed.message.approval.signature)
        return lock

    def entry(self, witness, author, position):
        """Waits until the witness's journal has it."""
        charter = self.trial.election.charter
        shape = len(charter.guardians), charter.terms.quorum
        return self.ask(
            witness,
            want(charter.digest, author, [position]),
            lambda signed: signed.message.charter == charter.digest
            and (signed.message.sender, position_of(signed.message, *shape)) == (author, position),
        )


class PatientUntil:
    """Options whose patience runs out when something has happened, and not after some time."""

    absent_after_s = HUNG_S

    def __init__(self, condition):
        self._condition = condition
        self.cancel = PATIENT.cancel
        self.views = ()

    def show(self, views):
        self.views = views

    @property
    def patience_s(self):
        return 0 if self._condition(self.views) else HUNG_S


class _HearingUntil(PatientUntil):
    absent_after_s = PatientUntil.patience_s


def verdict_on(trial, suspicion=None):
    """Holds a ceremony that must end in a complaint.

    A hearing that can prove nothing lasts until the boards have long been quiet; here it ends once
    the judge has come to `suspicion`.
    """
    verdicts = []

    def verdict(judge, real=Judge.verdict):
        verdicts.append(real(judge))
        return verdicts[-1]

    watch = _HearingUntil(lambda _views: verdicts and verdicts[-1].deed == suspicion)
    with mock.patch.object(Judge, "verdict", verdict):
        try:
            trial.ceremony(watch)
        except ComplaintError as complaint:
            return complaint.verdict
    raise AssertionError("the key went live")


def open_and_vote(trial):
    BallotBox(trial.election).open()
    trial.cast(0, 1, 0)


def assert_counts_right(trial, approvers, **options):
    """The three ballots of `open_and_vote`, and a record that verifies."""
    trial.close_and_approve(approvers)
    results = trial.count(**options)
    assert counts(results) == [2, 1]
    key = trial.election.certificate.key_fingerprint.hex()
    assert verify_record(write_record(trial.election), expect=key, jobs=1).valid
    return results


def assert_restart_finishes(trial, honest, *options):
    """One command leaves the cheats out, and the others then hold the whole election."""
    guardians = command("restart", trial.election.folder, *options, "--json").json["guardians"]
    assert [g["name"] for g in guardians] == [trial.terms.roster[n - 1].name for n in honest]
    old_seeds = [stored(trial, number).election.seed for number in honest]
    holders.approve_charter(trial.boards, trial.election, honest)
    trial.ceremony()
    assert not set(old_seeds) & {stored(trial, number).election.seed for number in honest}
    open_and_vote(trial)
    assert_counts_right(trial, honest)
