import json
import re

import pytest
from helpers.elections import Trial, command
from helpers.known_records import DEVICE, KnownElection, motion_election, motion_votes, problems_in
from helpers.manifest_documents import contest, town_document
from helpers.translated_ballot import EXAMPLE

from ballotmesh.model.manifest import PlainBallot, load_manifest, parse_manifest
from ballotmesh.record.verifier import verify_record
from ballotmesh.record.writer import RecordWriter, add_extra, finish_record
from ballotmesh.roles.officer.count.decrypting import write_record
from ballotmesh.suites import BallotState, Device
from ballotmesh.suites.standard.reference import electionguard as eg
from ballotmesh.support.errors import BallotmeshError, InputError


def load(kind, path):
    """The library's reading of a file, which it would write back byte for byte."""
    value = eg.serialize.from_file(kind, path)
    assert eg.serialize.to_raw(value) == path.read_text()
    return value


@pytest.fixture
def boards_record(tmp_path):
    """Its keys and shares are the C guardians', and guardian 2 is missing."""
    with Trial(tmp_path, manifest=motion_election().scheme.manifest) as trial:
        trial.open().cast(0, 1, None)
        trial.cast(0, prefix="challenged", state=BallotState.CHALLENGED)
        trial.boards.switch_off(2)
        trial.close_and_approve()
        trial.count()
        return write_record(trial.election)


@pytest.mark.parametrize("made_by", ["honest_record", "boards_record"])
def test_the_library_loads_every_file_and_accepts_every_proof(made_by, request):
    record = request.getfixturevalue(made_by)

    def each(kind, pattern, count):
        loaded = [load(kind, path) for path in sorted(record.glob(pattern))]
        assert len(loaded) == count
        return loaded

    manifest = eg.serialize.from_file(eg.manifest.Manifest, record / "manifest.json")
    [context] = each(eg.election.CiphertextElectionContext, "context.json", 1)
    guardians = each(eg.guardian.GuardianRecord, "guardians/*", 3)
    each(eg.constants.ElectionConstants, "constants.json", 1)
    each(
        eg.encrypt.EncryptionDevice, "encryption_devices/*", 1 if made_by == "honest_record" else 2
    )
    each(eg.tally.PublishedCiphertextTally, "encrypted_tally.json", 1)
    each(eg.election_polynomial.LagrangeCoefficientsRecord, "coefficients.json", 1)

    assert all(proof.is_valid() for guardian in guardians for proof in guardian.election_proofs)
    internal = eg.manifest.InternalManifest(manifest)
    for ballot in each(eg.ballot.SubmittedBallot, "submitted_ballots/*", 4):
        assert eg.ballot_validator.ballot_is_valid_for_election(ballot, internal, context, True)
    keys = {guardian.guardian_id: guardian.election_public_key for guardian in guardians}
    for pattern in ("tally.json", "spoiled_ballots/*"):
        [tally] = each(eg.tally.PlaintextTally, pattern, 1)
        for selection in tally.contests["motion"].selections.values():
            assert [
                share.is_valid(
                    selection.message, keys[share.guardian_id], context.crypto_extended_base_hash
                )
                for share in selection.shares
            ] == [True] * 3


def test_a_closed_box_is_audited_and_then_finished(tmp_path):
    election, folder = motion_election(), tmp_path / "record"
    ballots = election.encrypt(motion_votes(5))
    written = election.write_box(folder, ballots[:3], ballots[3:4], ballots[4:])

    audit = verify_record(folder, closed_box=True)
    assert (audit.problems, audit.totals, audit.facts) == ([], {}, written)
    assert (written.cast, written.challenged, written.withheld) == (3, 1, 1)
    assert written.ballots_in_contest == {"motion": 3}
    assert problems_in(folder) == [("format", "tally.json")]

    for present in ((1, 2, 3), (2, 3)):
        decryptions = ((at, election.keys.decrypt(at, present)) for at in audit.facts.targets)
        finish_record(folder, election.scheme, decryptions)
        report = verify_record(folder)
        assert (report.totals, report.facts) == ({"motion": {"yes": 2, "no": 1}}, written)


def test_the_fingerprint_tells_boxes_that_differ_by_one_ballot_or_one_state(tmp_path):
    one, two = motion_election().encrypt(motion_votes(2))
    boxes = [([one, two],), ([two, one],), ([one],), ([one], [two]), ([one], [], [two])]
    same, *others = (
        motion_election().write_box(tmp_path / str(index), *box).fingerprint
        for index, box in enumerate(boxes)
    )
    assert same == others[0]
    assert len(set(others)) == 4


def test_an_election_without_ballots(tmp_path):
    motion_election().write_record(tmp_path / "record", [], present=(1, 2))
    assert verify_record(tmp_path / "record").totals == {"motion": {"yes": 0, "no": 0}}


def test_manifests_that_trip_the_library(tmp_path):
    """One selection id in two contests, and contests out of sequence order."""
    contests = [contest("second", 5, ["yes", "no"]), contest("first", 1, ["yes", "no"])]
    document = json.dumps(town_document() | {"contests": contests})
    election = KnownElection(parse_manifest(document.encode(), "manifest"), 1, 1)
    ballots = election.encrypt([PlainBallot("b", "inland", {"first": {"yes"}, "second": {"no"}})])
    election.write_record(tmp_path / "record", ballots)
    assert verify_record(tmp_path / "record").totals == {
        "first": {"yes": 1, "no": 0},
        "second": {"yes": 0, "no": 1},
    }


def test_electionguard_accepts_the_record_of_a_translated_ballot(tmp_path):
    election = KnownElection(load_manifest(EXAMPLE), 1, 1)
    ballots = election.encrypt([PlainBallot("b", "everyone", {"chair": {"1-omar-said"}})])
    election.write_record(tmp_path / "record", ballots)
    answer = command("verify", tmp_path / "record", "--with-electionguard", "--json").json
    assert answer["second_opinion"]["agrees"]
    assert answer["totals"]["chair"] == {"1-ann-lee": 0, "1-omar-said": 1}


def test_an_id_never_becomes_a_path(tmp_path):
    ids = ["../../escape", "/root", "a\\b", "..", "A", "a", "é" * 200, "nul:?*"]
    ballots = motion_election().encrypt([PlainBallot(name, "inland", {}) for name in ids])
    folder = tmp_path / "inner" / "record"
    motion_election().write_record(folder, ballots[1:], ballots[:1])

    assert problems_in(folder) == []
    assert list(tmp_path.glob("*/*")) == [folder]
    names = [path.name for path in (folder / "submitted_ballots").iterdir()]
    assert len({name.lower() for name in names}) == len(ids)
    assert all(re.fullmatch(r"submitted_ballot_[a-z0-9+-]{1,80}\.json", name) for name in names)
    with pytest.raises(ValueError, match="not a safe name"):
        add_extra(folder, "../tally.json", b"")


def test_sessions_of_one_device_and_extra_files_are_all_kept(tmp_path):
    with RecordWriter(tmp_path / "box", motion_election().scheme) as writer:
        for device in (DEVICE, DEVICE, Device(DEVICE.device_id, 9, 9, "hall")):
            writer.add_device(device)
        writer.add_extra("notes/one.json", b"1")
        writer.close_box()
    assert len(list((tmp_path / "box/encryption_devices").iterdir())) == 2
    assert (tmp_path / "box/ballotmesh/notes/one.json").read_bytes() == b"1"


def test_a_failed_writer_leaves_nothing_and_no_writer_overwrites(tmp_path):
    [ballot] = motion_election().encrypt(motion_votes(1))
    with pytest.raises(BallotmeshError, match="more than once"):
        motion_election().write_box(tmp_path / "box", [ballot, ballot])
    assert list(tmp_path.iterdir()) == []

    (tmp_path / "minutes.txt").write_text("keep")
    with pytest.raises(InputError, match="never written over"):
        motion_election().write_box(tmp_path, [ballot])
