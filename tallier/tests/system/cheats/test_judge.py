"""Whatever a cheat signs and a relay hides or passes off, no honest guardian is convicted."""

from unittest import mock

import pytest
from helpers.mutations import seeded
from hypothesis import given
from hypothesis import strategies as st
from system.cheats.guardian import Cheat, proven_key, put_announcement, spoil_backup_for_1
from system.cheats.scenes import Caller, copy_of

from ballotmesh.protocol.certificate import entry_position
from ballotmesh.protocol.judge import Judge
from ballotmesh.protocol.wire import open_envelope, pb, seal
from ballotmesh.protocol.wire.entries import (
    COMMIT,
    COMPLAINT,
    ECHO,
    backup_position,
    coefficient_positions,
)
from ballotmesh.support.hashing import tagged_hash

ALL = (1, 2, 3)
PUBLIC = (COMMIT, *coefficient_positions(2), ECHO)
CHEAT_S_OTHER_SECRET = 5


def second_announcement(cheat, entries):
    for entry in entries[:3]:
        message = copy_of(entry.message)
        put_announcement(message, proven_key(CHEAT_S_OTHER_SECRET, 7))
        yield open_envelope(seal(message, cheat.signer))


def assert_only_guardian_3_is_ever_convicted(charter, complaints, truth, spares):
    """`truth` is what the boards hold, as pairs of witness and entry."""
    any_entry = st.sampled_from(spares) | st.sampled_from([entry for _, entry in truth])
    verdicts = set()

    @seeded(40)
    @given(
        complaint=st.sampled_from(complaints),
        hidden=st.sets(st.sampled_from(range(len(truth))), max_size=3),
        planted=st.lists(st.tuples(st.sampled_from(ALL), any_entry), max_size=2),
    )
    def check(complaint, hidden, planted):
        judge = Judge(charter, complaint)
        shown = [pair for index, pair in enumerate(truth) if index not in hidden]
        for witness, entry in shown + planted:
            judge.hear(witness, entry)
            verdict = judge.verdict()
            assert verdict.culprits == (3,) or not verdict.proven, verdict
            verdicts.add(verdict.proven)

    # The same few entries are judged thousands of times.
    with (
        mock.patch("ballotmesh.protocol.judge.entry_position", remembered(entry_position)),
        mock.patch.object(Judge, "_fault_in", remembered(Judge._fault_in)),
    ):
        check()
    assert verdicts == {True, False}


def remembered(function):
    answers = {}

    def answer(first, signed):
        if signed.envelope not in answers:
            answers[signed.envelope] = function(first, signed)
        return answers[signed.envelope]

    return answer


@pytest.fixture
def cheat(start):
    cheat = Cheat(start(tapped=[3]))
    cheat.withhold("confirm")
    return cheat


def test_an_honest_accuser_is_never_convicted(cheat):
    trial = cheat.trial
    cheat.on("backup")(spoil_backup_for_1)
    trial.approve_charter()
    with Caller(trial) as caller:
        complaint = caller.entry(1, 1, COMPLAINT)
        held = {author: [caller.entry(1, author, p) for p in PUBLIC] for author in ALL}
        held[3].append(caller.entry(1, 3, backup_position(1)))
    truth = [(1, entry) for entries in held.values() for entry in entries]
    spares = [*second_announcement(cheat, held[3]), *cheat.tap.messages("backup", 3)]
    assert_only_guardian_3_is_ever_convicted(trial.election.charter, [complaint], truth, spares)


def test_an_honest_dealer_is_never_convicted(cheat):
    trial = cheat.trial
    trial.approve_charter()
    with Caller(trial) as caller:
        held = {author: [caller.entry(3, author, p) for p in PUBLIC] for author in ALL}
        held[1].append(caller.entry(3, 1, backup_position(3)))
    evidence = tagged_hash("evidence", *(entry.digest for entry in held[1]))
    complaints = [
        pb.Complaint(accused=1, fault=fault, evidence_digest=evidence, opened_key=key.to_bytes(32))
        for key in (CHEAT_S_OTHER_SECRET, cheat.own_key())
        for fault in (pb.FAULT_BAD_BACKUP, pb.FAULT_ECHO_DIFFERS)
    ]
    messages = [open_envelope(cheat.sign(complaint=complaint)) for complaint in complaints]
    spares = list(second_announcement(cheat, held[3]))
    # The cheat shows the announcement that the dealer saw, or in part or whole its second one.
    for own in (held[3][:3], [held[3][0], spares[1]], spares):
        truth = [(3, entry) for entry in (*held[1], *held[2], *own, held[3][-1])]
        assert_only_guardian_3_is_ever_convicted(trial.election.charter, messages, truth, spares)
