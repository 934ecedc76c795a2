"""The drill tells, before the count, which boards could not do their part."""

import dataclasses

from helpers.elections import PATIENT, command
from system.cheats.guardian import Cheat
from system.cheats.scenes import (
    Caller,
    PatientUntil,
    flipped,
    key_copies,
    reboot,
    rewrite_store,
    stored,
)

from ballotmesh.apps.rehearsal import holders
from ballotmesh.protocol.wire import pb
from ballotmesh.roles.officer.key.drill import drill_proof_holds, run_drill


def drill(trial, watch=PATIENT):
    with trial.mesh() as mesh:
        return run_drill(trial.election, mesh, watch)


def drill_command(trial, status):
    port = trial.boards.port(holders.ROOT)
    return command("drill", trial.election.folder, "--port", port, "--json", status=status).json


def others_are_done(views):
    return [view.done for view in views[:2]] == [3, 3]


def test_the_spare_boards_are_counted(voted):
    assert drill_command(voted, 0) == {"sound": [1, 2, 3], "spare": 1, "troubles": {}}
    voted.boards.switch_off(3)
    report = drill(voted, PatientUntil(others_are_done))
    assert (report.sound, report.spare) == ((1, 2), 0)
    assert report.summary == "A count would work today, but not if one more board is lost."
    voted.boards.switch_off(2)
    report = drill(voted, PatientUntil(lambda views: views and views[0].done == 3))
    assert report.summary == "A count would fail today: it needs 1 more of the boards."


def test_a_lost_backup_and_a_lost_key(voted):
    contents = stored(voted, 1)
    contents.election.backups = flipped(contents.election.backups)
    rewrite_store(voted, 1, contents)
    contents = stored(voted, 2)
    contents.election.seed = flipped(contents.election.seed)
    rewrite_store(voted, 2, contents)
    assert drill_command(voted, 1) == {
        "sound": [3],
        "spare": -1,
        "troubles": {
            "1": "could not prove that it has its backup of guardian 3.",
            "2": "could not prove that it has its own key.",
        },
    }


def test_a_copy_that_decayed_is_mended_before_the_other_does(voted):
    records = (0, stored(voted, 1).record)
    for copy in (0, 1):
        for record in records:
            path = key_copies(voted, 1, record)[copy]
            path.write_bytes(flipped(path.read_bytes()))
        if copy == 0:
            assert drill(voted).sound == (1, 2, 3)
    reboot(voted, 1)
    assert voted.status(1).stage == pb.STAGE_LIVE


def test_a_replayed_proof(start):
    trial = start(tapped=[3], voted=True)
    cheat = Cheat(trial)
    assert drill(trial).sound == (1, 2, 3)
    earlier = {x.message.drill_proof.dealer: x.message for x in cheat.tap.messages("drill_proof")}

    @cheat.on("drill_proof")
    def replay_under_the_new_nonce(message, _to):
        answer = message.drill_proof
        answer.proof.CopyFrom(earlier[answer.dealer].drill_proof.proof)

    report = drill(trial)
    assert report.sound == (1, 2)
    assert "could not prove" in report.guardians[2].trouble


def test_a_proof_holds_only_for_its_election_guardian_dealer_and_nonce(voted):
    context, nonce = voted.election.certificate.context, bytes(range(32))
    envelope = voted.election.sign(pb.Message(drill=pb.Drill(nonce=nonce)), voted.election.charter)
    with Caller(voted) as caller:
        answer = caller.ask(1, envelope, lambda x: x.kind == "drill_proof").message.drill_proof
    assert drill_proof_holds(context, 1, nonce, answer)
    elsewhere = dataclasses.replace(context, charter_digest=flipped(context.charter_digest))
    for_another = pb.DrillProof(nonce=nonce, dealer=answer.dealer % 3 + 1, proof=answer.proof)
    assert not drill_proof_holds(elsewhere, 1, nonce, answer)
    assert not drill_proof_holds(context, 2, nonce, answer)
    assert not drill_proof_holds(context, 1, nonce, for_another)
    assert not drill_proof_holds(context, 1, flipped(nonce), answer)
