"""A roll's figures, as the officer, the holders and every verifier are told them."""

from dataclasses import asdict

from ballotmesh.protocol.roll.rules import RollFacts
from ballotmesh.support.fingerprints import fingerprint_text
from ballotmesh.support.hashing import tagged_hash


def registrar_fingerprint(registrar_key: bytes) -> str:
    return fingerprint_text(tagged_hash("registrar", registrar_key))


def turnout_line(roll: RollFacts) -> str:
    return (
        f"{roll.remote + roll.in_booth:,} of {roll.members:,} members voted: {roll.remote:,} "
        f"remotely, {roll.in_booth:,} in a booth. Superseded ballots: {roll.superseded:,}."
    )


def roll_lines(roll: RollFacts) -> list[str]:
    lines = [
        turnout_line(roll),
        f"The registrar signed additions: {roll.additions:,}; revocations: {roll.revocations:,}; "
        f"reissues: {roll.reissues:,}; check-ins: {roll.check_ins:,}.",
        f"Roll fingerprint, which must be the registrar's own: {fingerprint_text(roll.digest)}",
    ]
    if roll.missing_booth_ballots:
        lines.append(
            f"Check-ins whose ballots are not in the box: {roll.missing_booth_ballots:,}. "
            "A booth's file may be missing."
        )
    return lines


def roll_as_json(roll: RollFacts) -> dict[str, object]:
    fields = asdict(roll)
    return {"fingerprint": fingerprint_text(fields.pop("digest")), **fields}
