"""Terms are refused if their record could not be verified, and only then."""

from dataclasses import replace

import pytest
from helpers.known_records import KnownElection
from helpers.manifest_documents import contest, town_document

from ballotmesh.model.manifest import PlainBallot
from ballotmesh.model.manifest.normalising import normalise
from ballotmesh.protocol import Member, Terms
from ballotmesh.roles.officer.key.charter_checks import require_verifiable
from ballotmesh.suites import EncryptedTally
from ballotmesh.suites.base.record_names import MANIFEST
from ballotmesh.suites.base.record_source import open_record
from ballotmesh.suites.p256.record.sums import SUMS, read_sums, sums_bytes
from ballotmesh.suites.p256.suite import P256
from ballotmesh.suites.standard.record import names
from ballotmesh.suites.standard.record.sizes import decrypted_bytes
from ballotmesh.support.errors import InputError
from ballotmesh.support.limits import MAX_SELECTIONS


def manifest_of(*contests):
    document = town_document() | {"contests": list(contests)}
    listed = [entry for one in contests for entry in one["ballot_selections"]]
    document["candidates"] = [{"object_id": entry["candidate_id"]} for entry in listed]
    return normalise(document, "sized")


def lists(count, length):
    return manifest_of(
        *(contest(f"l{at}", at, [f"c{at}-{n}" for n in range(length)]) for at in range(count))
    )


def terms(guardians, quorum, suite="standard"):
    roster = tuple(Member(f"g{n}", bytes([n]) * 32) for n in range(guardians))
    return Terms(roster, quorum, suite=suite)


@pytest.mark.parametrize(("guardians", "present"), [(1, 1), (11, 11), (11, 3)])
def test_the_size_is_that_of_a_real_tally(tmp_path, guardians, present):
    manifest = manifest_of(contest("motion", 0, ["yes", "ñ" * 100]))
    election = KnownElection(manifest, guardians, 1)
    cast = election.encrypt([PlainBallot("b", "inland", {"motion": frozenset(["yes"])})])
    election.write_record(tmp_path, cast, present=range(guardians - present + 1, guardians + 1))
    spare = decrypted_bytes(manifest, guardians, present) - (tmp_path / names.TALLY).stat().st_size
    # Room for a ballot's id, and for the value of the choice that has no votes.
    assert 3_400 <= spare <= 3_700


def test_terms_are_judged_by_the_worst_set_of_missing_guardians():
    narrow, wide = lists(2, 400), lists(2, 430)
    require_verifiable(narrow, terms(16, 9))
    require_verifiable(wide, terms(16, 12))
    require_verifiable(wide, terms(16, 9, "p256"))
    for quorum in (9, 2):
        with pytest.raises(InputError, match=r"860 choices.*--suite p256.*at most 8[0-4]\d"):
            require_verifiable(wide, terms(16, quorum))


def test_the_sums_of_the_widest_compact_ballot_are_read(tmp_path):
    manifest = lists(1, 2)
    [short] = manifest.contests
    # Reading a manifest of this width would take ten seconds.
    wide = replace(short, selections=short.selections * (MAX_SELECTIONS // 2))
    tally = EncryptedTally(replace(manifest, contests=(wide,)), P256)
    (tmp_path / MANIFEST).touch()
    (tmp_path / SUMS).write_bytes(sums_bytes(tally))
    with open_record(tmp_path) as source:
        assert read_sums(source, tally.manifest).sums == tally.sums
