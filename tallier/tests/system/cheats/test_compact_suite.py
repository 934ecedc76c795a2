"""Complaints and wrong shares in the p256 suite. Guardian 3 cheats."""

import pytest
from system.cheats.guardian import Cheat, spoil_backup_for_1
from system.cheats.scenes import (
    assert_counts_right,
    assert_restart_finishes,
    flipped,
    open_and_vote,
    verdict_on,
)

from ballotmesh.protocol.judge import Verdict
from ballotmesh.suites.p256.suite import P256


def leave_the_curve(message, _to):
    message.backup.pad = b"\x02" + (1).to_bytes(32)


def spoil_proof(message, _to):
    message.coefficient.proof.response = flipped(message.coefficient.proof.response)


@pytest.fixture
def cheat(start):
    return Cheat(start(tapped=[3], suite="p256"))


@pytest.mark.parametrize(
    ("kind", "edit", "deed"),
    [
        ("backup", spoil_backup_for_1, "dealt guardian 1 (Board 01) a false backup"),
        ("backup", leave_the_curve, "dealt a backup outside the group"),
        ("coefficient", spoil_proof, "announced a key with a false proof"),
    ],
)
def test_a_complaint_convicts_the_cheat(cheat, kind, edit, deed):
    cheat.on(kind)(edit)
    cheat.trial.approve_charter()
    assert verdict_on(cheat.trial) == Verdict((3,), True, deed)
    if edit is spoil_backup_for_1:
        assert_restart_finishes(cheat.trial, (1, 2))
        assert cheat.trial.election.charter.suite is P256


def test_a_wrong_share_is_made_up_for(cheat):
    @cheat.on("shares")
    def bend(message, _to):
        for share in message.shares.shares:
            share.share = P256.product([share.share, P256.generator_power(1)])

    cheat.trial.approve_charter()
    cheat.trial.ceremony()
    open_and_vote(cheat.trial)
    assert assert_counts_right(cheat.trial, (1, 2, 3)).wrong == (3,)
