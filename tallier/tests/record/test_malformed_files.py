"""What `verify` says of a value of the wrong kind, and where."""

import json

import pytest
from helpers.mutations import REMOVED, with_value

from ballotmesh.groups.modp.constants import P, Q
from ballotmesh.record.verifier import verify_record

BALLOT = "submitted_ballots/submitted_ballot_ballot-0.json"
DEVICE = "encryption_devices/device_7.json"
NO = ("contests", "motion", "selections", "no")
PROOF = ("contests", 0, "ballot_selections", 1, "proof")
AT_NO = "tally.json, contests.motion.selections.no"
AT_PROOF = "ballot 'ballot-0', contests[0].ballot_selections[1].proof"
CASES = [
    (
        BALLOT,
        (*PROOF, "proof_one_pad"),
        f"{P:X}",
        f"{AT_PROOF}.proof_one_pad: is not a number from 1 to p - 1",
    ),
    (BALLOT, (*PROOF, "proof_one_pad"), "00", f"{AT_PROOF}.proof_one_pad: is not a number from 1"),
    (BALLOT, (*PROOF, "challenge"), f"{Q:X}", f"{AT_PROOF}.challenge: is not less than q"),
    (BALLOT, (*PROOF, "challenge"), "AB" * 33, f"{AT_PROOF}.challenge: is longer than 32 bytes"),
    (BALLOT, (*PROOF, "challenge"), "01  02", f"{AT_PROOF}.challenge: is not hexadecimal"),
    (BALLOT, (*PROOF, "challenge"), "123", f"{AT_PROOF}.challenge: is not a whole number of bytes"),
    (BALLOT, (*PROOF, "challenge"), 5, f"{AT_PROOF}.challenge: expected hexadecimal text"),
    (BALLOT, (*PROOF, "proof_zero_data"), REMOVED, f"{AT_PROOF}: 'proof_zero_data' is missing"),
    (BALLOT, ("timestamp",), 1.0, "ballot 'ballot-0', timestamp: expected a whole number"),
    (BALLOT, ("state",), True, "ballot 'ballot-0', state: must be a whole number"),
    (DEVICE, ("launch_code",), 2**64, f"{DEVICE}, launch_code: must be a whole number from 0"),
    ("tally.json", (*NO, "tally"), "1", f"{AT_NO}.tally: must be a whole number"),
    (
        "tally.json",
        (*NO, "shares", 1, "recovered_parts", "3", "proof"),
        None,
        f"{AT_NO}.shares[1].recovered_parts.3.proof: expected an object, but found null",
    ),
    (
        "coefficients.json",
        ("coefficients", "3"),
        "ZZ",
        "coefficients.json, coefficients.3: is not hexadecimal",
    ),
    ("context.json", ("quorum",), 0, "context.json, quorum: must be at least 1"),
]


@pytest.mark.parametrize(("name", "place", "value", "start"), CASES, ids=range(len(CASES)))
def test_the_place_and_the_cause_are_named(record, name, place, value, start):
    document = json.loads((record / name).read_text())
    (record / name).write_text(json.dumps(with_value(document, place, value)))
    [problem] = verify_record(record).problems
    assert problem.check == "format"
    assert str(problem).startswith(start)
