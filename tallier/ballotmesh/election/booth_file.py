"""The file in which a booth on another computer keeps its encrypted ballots.

It is JSON, one object to a line, and only ever grows: a heading, then devices and ballots. A line
is on the disk before its voter is told, so an unfinished last line is nobody's cast ballot.
"""

import fcntl
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from ballotmesh import limits
from ballotmesh.ballots import BallotScheme, BallotState, Device
from ballotmesh.documents import document_bytes, parse_document, sync_to_disk, to_base64
from ballotmesh.errors import BallotmeshError, InputError
from ballotmesh.fingerprints import fingerprint_text
from ballotmesh.jsonfile import parse_json, unreadable
from ballotmesh.shapes import Default, Shape, conform

SUFFIX = ".ballots"
KIND = "booth ballots"
_STATES = {"cast": BallotState.CAST, "challenged": BallotState.CHALLENGED}
_DEVICE: Shape = {"device_id": int, "session_id": int, "launch_code": int, "location": str}
_BALLOT: Shape = {"state": tuple(_STATES), "nonce": Default(bytes, ""), "ballot": bytes}


class KeptBallot(NamedTuple):
    data: bytes
    state: BallotState
    # Only a challenged ballot has one.
    nonce: bytes


class BoothFileReader:
    def __init__(self, path: Path, scheme: BallotScheme, key_fingerprint: bytes) -> None:
        self._path, self._key = path, fingerprint_text(key_fingerprint)
        self._max_line_bytes = 2 * scheme.max_ballot_bytes
        self._digest = hashlib.sha256()
        self.unfinished_bytes = 0

    @property
    def fingerprint(self) -> bytes:
        """Of the lines read so far, whatever their line ends."""
        return self._digest.digest()

    def __iter__(self) -> Iterator[tuple[str, Device | KeptBallot | InputError]]:
        """Each line's place and contents. A damaged line does not hide those after it."""
        lines = self._lines()
        self._check_heading(next(lines, ("", b""))[1])
        for place, line in lines:
            entry: Device | KeptBallot | InputError
            try:
                entry = _entry(line)
            except InputError as error:
                if not line.endswith(b"\n"):
                    self.unfinished_bytes = len(line)
                    return
                entry = InputError(f"is damaged ({error.cause})", self._path, place)
            self._digest.update(line.strip())
            yield place, entry

    def _check_heading(self, line: bytes) -> None:
        key = parse_document(line, self._path, KIND, {"key_fingerprint": str})["key_fingerprint"]
        if key != self._key:
            raise InputError(f"holds ballots of another election, whose key is {key}", self._path)

    def _lines(self) -> Iterator[tuple[str, bytes]]:
        try:
            with self._path.open("rb") as file:
                lines = iter(lambda: file.readline(self._max_line_bytes + 1), b"")
                for number, line in enumerate(lines, 1):
                    if len(line) > self._max_line_bytes or number > limits.MAX_TABLE_ROWS:
                        cause = "is past the limits of a booth's file"
                        raise InputError(cause, self._path, f"line {number}")
                    if line.strip():
                        yield f"line {number}", line
        except OSError as error:
            raise unreadable(error, self._path) from None


def _entry(line: bytes) -> Device | KeptBallot:
    members = parse_json(line, "")
    if isinstance(members, dict) and "device" in members:
        return Device(**conform(members["device"], _DEVICE))
    fields = conform(members, _BALLOT)
    state, nonce = _STATES[fields["state"]], fields["nonce"]
    if nonce and state is BallotState.CAST:
        raise InputError("a cast ballot has a nonce")
    return KeptBallot(fields["ballot"], state, nonce)


class BoothFileWriter:
    """Makes the file if there is none, and keeps every other booth out of it until closed."""

    def __init__(self, path: Path, scheme: BallotScheme, key_fingerprint: bytes) -> None:
        self._path = path
        self._file = path.open("a+b", buffering=0)
        try:
            self._lock()
            self._sound_bytes = self._file.seek(0, os.SEEK_END)
            if self._sound_bytes:
                self._resume(BoothFileReader(path, scheme, key_fingerprint))
            else:
                heading = document_bytes(
                    KIND, {"key_fingerprint": fingerprint_text(key_fingerprint)}
                )
                self._append(_line(json.loads(heading)))
                sync_to_disk(path.parent)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._file.close()

    def add_device(self, device: Device) -> None:
        self._append(_line({"device": asdict(device)}))

    def add_ballot(self, ballot: KeptBallot) -> None:
        nonce = {"nonce": to_base64(ballot.nonce)} if ballot.nonce else {}
        state = ballot.state.name.lower()
        self._append(_line({"state": state, **nonce, "ballot": to_base64(ballot.data)}))

    def _lock(self) -> None:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            cause = "another booth is using it. Name a file for this one with --ballots."
            raise BallotmeshError(f"{self._path}: {cause}") from None

    def _resume(self, reader: BoothFileReader) -> None:
        for _ in reader:
            pass
        self._sound_bytes -= reader.unfinished_bytes
        ends_line = os.pread(self._file.fileno(), 1, self._sound_bytes - 1) == b"\n"
        self._append(b"" if ends_line else b"\n")

    def _append(self, line: bytes) -> None:
        """Returns once the line is on the disk. After a failure, it is not in the file."""
        try:
            self._file.truncate(self._sound_bytes)
            rest = memoryview(line)
            while rest:
                rest = rest[self._file.write(rest) :]
            os.fsync(self._file.fileno())
            # Writing to a file that has been deleted succeeds, and keeps nothing.
            if not os.path.samestat(os.fstat(self._file.fileno()), self._path.stat()):
                raise OSError("another file has taken its place")
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(self._sound_bytes)
                os.fsync(self._file.fileno())
            cause = (error.strerror or str(error)).lower()
            raise BallotmeshError(f"{self._path}: cannot be written: {cause}") from None
        self._sound_bytes += len(line)


def _line(members: object) -> bytes:
    return json.dumps(members).encode() + b"\n"
