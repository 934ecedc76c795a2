from ballotmesh.model.manifest import Draft, DraftContest
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.exports import read_charter_file, read_public_file, write_public_file
from ballotmesh.roles.officer.key.chartering import propose


def test_the_charter_file_carries_a_long_ballot_and_a_long_title(voting, tmp_path):
    contest = DraftContest("Council", [f"Candidate {number}" for number in range(200)])
    manifest = Draft("Gemeinderatswahl ü" * 20, contests=[contest]).to_manifest()
    with Election.create(tmp_path / "long", manifest) as election:
        read, charter = read_charter_file(propose(election, voting.charter.terms))
        assert (read.file_bytes, charter) == (manifest.file_bytes, election.charter)


def test_the_public_file_proves_the_key(voting):
    manifest, certificate = read_public_file(write_public_file(voting))
    assert (manifest.file_bytes, certificate) == (voting.manifest.file_bytes, voting.certificate)
