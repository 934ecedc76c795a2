import shutil

import pytest
from helpers.elections import command

from ballotmesh.roles.officer.backup import restore
from ballotmesh.suites.standard.reference import electionguard as eg


class LibraryDevice:
    """electionguard 1.4.0 by itself, given only the files of `ballotmesh handout`."""

    def __init__(self, handout, folder, number):
        def load(kind, name):
            return eg.serialize.from_file(kind, handout / f"{name}.json")

        assert load(eg.constants.ElectionConstants, "constants") == eg.constants.get_constants()
        self.manifest = eg.manifest.InternalManifest(load(eg.manifest.Manifest, "manifest"))
        self.context = load(eg.election.CiphertextElectionContext, "context")
        self.device = eg.encrypt.EncryptionDevice(number, 12345, 45678, f"Station {number}")
        self.folder, self.seed = str(folder), self.device.get_hash()
        eg.serialize.to_file(self.device, "device", self.folder)

    def encrypt(self, ballot_id, *, seed=None):
        marks = [eg.ballot.PlaintextBallotSelection("zoe", 1)]
        plain = eg.ballot.PlaintextBallot(
            ballot_id, "inland", [eg.ballot.PlaintextBallotContest("mayor", marks)]
        )
        ballot = eg.encrypt.encrypt_ballot(
            plain, self.manifest, self.context, seed or self.seed, should_verify_proofs=False
        )
        self.seed = ballot.code
        return ballot

    def write(self, ballot, submit=eg.ballot_box.cast_ballot):
        eg.serialize.to_file(submit(ballot), ballot.object_id, self.folder)
        return ballot


@pytest.fixture(scope="session")
def made_by_library(town_backup, tmp_path_factory):
    root = tmp_path_factory.mktemp("library")
    restore(town_backup, root / "election")
    command("handout", root / "election", "--out", root / "handout")
    north, south, odd = (
        LibraryDevice(root / "handout", root / "devices" / name, number)
        for number, name in enumerate(("north", "south", "odd"), 1)
    )
    # Their names sort against the order of their chain.
    first, *_ = [north.write(north.encrypt(name)) for name in ("n3", "n2", "n1")]
    south.write(south.encrypt("s1"), eg.ballot_box.spoil_ballot)
    south.write(south.encrypt("s2"))
    odd.write(odd.encrypt("unsubmitted"), lambda ballot: ballot)
    odd.write(odd.encrypt("fork", seed=first.code))
    odd.write(odd.encrypt("n1", seed=odd.device.get_hash()))
    return root / "devices"


@pytest.fixture
def devices(made_by_library, tmp_path):
    """north/ has three cast ballots, south/ a spoiled and a cast one, and odd/ troublemakers."""
    return shutil.copytree(made_by_library, tmp_path / "devices")
