"""The sealed note that electionguard 1.4.0 puts on every contest."""

import hmac
import json

from ballotmesh.groups.elements import Ciphertext
from ballotmesh.model.manifest import Contest
from ballotmesh.suites.standard.ballots.model import CONTEST_DATA_BYTES, ContestData
from ballotmesh.support.electionguard_hash import hash_of, shortest

_TEXT_BYTES = CONTEST_DATA_BYTES - 2
_KEY_BLOCKS = CONTEST_DATA_BYTES // 32


def seal_contest_data(
    contest: Contest, marks: frozenset[str], blinding: Ciphertext, extended_hash: bytes
) -> ContestData:
    """`blinding` is (g^r, key^r) for a nonce r that serves nothing else."""
    text = _note(contest, marks)
    block = (_TEXT_BYTES - len(text)).to_bytes(2) + text.ljust(_TEXT_BYTES, b"\0")
    session_key = shortest(hash_of(*blinding))
    suffix = shortest(extended_hash) + (8 * CONTEST_DATA_BYTES).to_bytes(4, "little")
    mac_key, *stream = (
        hmac.digest(session_key, index.to_bytes(4, "little") + suffix, "sha256")
        for index in range(1 + _KEY_BLOCKS)
    )
    data = (int.from_bytes(block) ^ int.from_bytes(b"".join(stream))).to_bytes(CONTEST_DATA_BYTES)
    mac = hmac.digest(mac_key, shortest(blinding.pad) + data, "sha256")
    return ContestData(blinding.pad, data, mac)


def _note(contest: Contest, marks: frozenset[str]) -> bytes:
    def encode(error: str | None, marked: list[str] | None = None) -> bytes:
        return json.dumps({"error": error, "error_data": marked, "write_ins": None}).encode()

    if len(marks) > contest.limit:
        text = encode("overvote", [entry.id for entry in contest.selections if entry.id in marks])
        # The library raises an error here. The ballot matters more than the list.
        return text if len(text) <= _TEXT_BYTES else encode("overvote")
    if not marks:
        return encode("nullvote")
    return encode("undervote" if len(marks) < contest.limit else None)
