"""What a remote voter adds to a ballot, beyond its ciphertexts and proofs, is not published."""

import json
from dataclasses import replace

from helpers.known_records import files_in, motion_election, motion_votes

from ballotmesh.record.verifier import verify_record
from ballotmesh.roles.officer.file_names import BOX_NAME
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.suites import BallotState

MESSAGE = b"Vote for Zoe. "


def with_messages(data):
    """The same ballot, with something of the voter's in each place that a reader lets pass."""
    ballot, written = json.loads(data), MESSAGE.hex().upper()
    ballot["contests"].reverse()
    ballot |= {
        "note": written,
        "state": int(written[:8], 16),
        "code": "00" + ballot["code"].lower(),
    }
    for contest in ballot["contests"]:
        contest["extended_data"] = dict.fromkeys(("pad", "data", "mac"), written)
        for part in (contest, *contest["ballot_selections"]):
            part |= {"sequence_order": written, "note": written}
            part["proof"]["usage"] = written
    return json.dumps(ballot, indent="\t", sort_keys=True).encode()


def test_the_record_holds_one_spelling_of_a_remote_ballot(society):
    sealed = [society.seal(1, counter=counter) for counter in (1, 2, 0)]
    for one in sealed:
        submission = replace(one.submission, data=with_messages(one.ballot.data))
        assert society.offer(submission).ballot_code == one.ballot.code
    close_box(society.election)
    box, scheme = society.election.folder / BOX_NAME, society.election.scheme
    files = files_in(box).values()
    assert not any(MESSAGE.hex().upper().encode() in data for data in files)
    states = BallotState.WITHHELD, BallotState.CAST, BallotState.CHALLENGED
    for one, state in zip(sealed, states, strict=True):
        assert scheme.publish(one.ballot.data, state).data in files
    assert verify_record(box, closed_box=True, jobs=1).valid


def test_a_device_s_contest_data_is_kept():
    [ballot] = motion_election().encrypt(motion_votes(1))
    published = motion_election().scheme.publish(ballot.data, BallotState.CAST)
    [before], [after] = (json.loads(one.data)["contests"] for one in (ballot, published))
    assert after["extended_data"] == before["extended_data"] is not None
