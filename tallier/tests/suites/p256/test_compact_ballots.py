"""Making and opening ballots, their size, and the vectors in the format's page."""

import re
from dataclasses import replace
from itertools import chain

import pytest
from helpers.known_records import DEVICE, town_election
from helpers.p256_forger import CAST, CHARTER, Forger, coefficient
from helpers.paths import PROJECT

from ballotmesh.model.manifest import Draft, DraftContest, PlainBallot
from ballotmesh.record.verifier import verify_record
from ballotmesh.record.writer import RecordWriter
from ballotmesh.suites import BallotError, Context, share_is_right
from ballotmesh.suites.p256.record import format as layout
from ballotmesh.suites.p256.suite import P256
from ballotmesh.suites.registry import scheme_for

NONCE = (7).to_bytes(32)
PAGE = PROJECT / "docs/p256.md"


@pytest.fixture(scope="module")
def scheme():
    return Forger(manifest=town_election().manifest).scheme


def council(scheme, marks, ballot_id="one", seed=bytes(32)):
    plain = PlainBallot(ballot_id, "coast", {"council": frozenset(marks)})
    return scheme.encrypt(plain, NONCE, seed, 1)


@pytest.mark.parametrize("marks", [[], ["bo"], ["ada", "cy"], ["ada", "bo", "cy"]])
def test_blank_partial_full_and_over_voted_contests(scheme, marks):
    ballot = council(scheme, marks)
    assert scheme.check([ballot.data]) == [ballot]
    counted = set(marks) if len(marks) <= 2 else set()
    assert scheme.open(ballot, NONCE).marks == {"mayor": set(), "council": counted, "pier": set()}
    pads = [pad for pad, _ in chain(*ballot.selections.values())]
    assert list(map(P256.generator_power, scheme.selection_nonces(ballot, NONCE))) == pads


@pytest.mark.parametrize("nonce", [(8).to_bytes(32), bytes(32), b"\xff" * 32, b""])
def test_no_other_nonce_opens_a_ballot(scheme, nonce):
    with pytest.raises(BallotError, match="nonce"):
        scheme.open(council(scheme, ["bo"]), nonce)


def test_a_ballot_cut_anywhere_is_refused(scheme):
    data = council(scheme, []).data
    verdicts = scheme.check([*(data[:end] for end in range(len(data))), data * 9, b"{}"])
    assert {verdict.check for verdict in verdicts} == {"format"}


def test_500_candidates_take_under_200_bytes_each():
    names = [f"Candidate {number}" for number in range(500)]
    manifest = Draft("Long", contests=[DraftContest("Council", names)]).to_manifest()
    scheme, [contest], [style] = (
        Forger(manifest=manifest).scheme,
        manifest.contests,
        manifest.styles,
    )
    plain = PlainBallot("x" * 200, style, {contest.id: frozenset([contest.selections[321].id])})
    ballot = scheme.encrypt(plain, NONCE, bytes(32), 1)
    assert len(ballot.data) <= 200 * 500
    assert scheme.check([ballot.data]) == [ballot]
    assert scheme.open(ballot, NONCE) == plain


def test_a_box_is_written_and_read_in_pieces(scheme, tmp_path, monkeypatch):
    monkeypatch.setattr(layout, "_BALLOT_FILE_BYTES", 4000)
    monkeypatch.setattr("ballotmesh.record.writer._PENDING_BYTES", 6000)
    with RecordWriter(tmp_path / "box", scheme) as writer:
        writer.add_device(DEVICE)
        for number in range(7):
            ballot = council(scheme, [], str(number), scheme.first_code_seed(DEVICE))
            writer.add_ballot(ballot.data, CAST)
        facts = writer.close_box()
    assert sorted(int(path.stem) for path in (tmp_path / "box/ballots").iterdir()) == [
        0,
        2,
        3,
        5,
        6,
    ]
    assert verify_record(tmp_path / "box", closed_box=True, jobs=1).facts == facts


def vectors():
    forger = Forger()
    manifest = replace(forger.manifest, file_bytes=b"{}")
    first = coefficient(11, 1, 0, 9)
    context = Context(P256, CHARTER, P256.manifest_hash(manifest), ((first,),))
    scheme = scheme_for(manifest, context)
    plain = PlainBallot("b-1", "inland", {"motion": frozenset(["yes"])})
    ballot = scheme.encrypt(plain, NONCE, scheme.first_code_seed(DEVICE), 1_700_000_000)
    forger.context = context
    share = forger.share(ballot.selections["motion"][0], 1, 1, nonce=13)
    assert share_is_right(context, ballot.selections["motion"][0], share)
    return {
        "D": CHARTER,
        "M": context.manifest_hash,
        "C[1,0]": first.commitment + b"".join(first.proof.to_wire()),
        "E": context.extended_hash,
        "device": ballot.code_seed,
        "r": scheme.selection_nonces(ballot, NONCE)[0].to_bytes(32),
        "ballot": ballot.data,
        "code": ballot.code,
        "share": share.value + b"".join(share.proof.to_wire()),
    }


def test_the_page_s_vectors_are_what_the_code_gives():
    block = PAGE.read_text().split("### Test vectors")[1].split("```")[1]
    stated = re.findall(r"^(\S+) +([0-9a-f]+(?:\n +[0-9a-f]+)*)", block, re.MULTILINE)
    assert {name: bytes.fromhex(digits) for name, digits in stated} == vectors()
