"""An election's folder: where it stands, and what has been settled so far."""

import dataclasses
import json
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from ballotmesh.model.manifest import Manifest, parse_manifest
from ballotmesh.protocol import Certificate, Charter, Terms
from ballotmesh.protocol.certificate import CeremonyFile
from ballotmesh.protocol.charter import ELECTION_ID_BYTES
from ballotmesh.protocol.judge import Verdict
from ballotmesh.protocol.wire import SignedMessage, Signer, pb, seal
from ballotmesh.store.database import Database
from ballotmesh.store.roll import RollBook
from ballotmesh.suites import BallotScheme
from ballotmesh.suites.registry import scheme_for
from ballotmesh.support.documents import from_line, line_of
from ballotmesh.support.errors import BallotmeshError, InputError, OutOfTurnError
from ballotmesh.support.files import locked
from ballotmesh.support.spelling import quote

DATABASE_NAME = "election.sqlite"


class Phase(StrEnum):
    SETUP = "setup"
    CEREMONY = "ceremony"
    VOID = "void"
    READY = "ready"
    VOTING = "voting"
    CLOSED = "closed"
    COUNTED = "counted"


_WHERE_IT_STANDS = {
    Phase.SETUP: "the election has no charter yet",
    Phase.CEREMONY: "the key ceremony is not finished",
    Phase.VOID: "the key ceremony ended in a complaint",
    Phase.READY: "the key is made, and voting has not opened",
    Phase.VOTING: "voting is open",
    Phase.CLOSED: "voting has closed, and the count is not finished",
    Phase.COUNTED: "the election has been counted",
}
KEYED = (Phase.READY, Phase.VOTING, Phase.CLOSED, Phase.COUNTED)
UNKEYED = (Phase.SETUP, Phase.CEREMONY, Phase.VOID)


class Election:
    """The database is the election. Every other file in the folder can be made again from it."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        if self.folder.is_file():
            raise InputError("is a file. Name the election's folder here.", self.folder)
        if not self.exists(self.folder):
            raise InputError(
                "holds no election. Check the name, or start one with `ballotmesh init`.",
                self.folder,
            )
        self.database = Database(self.folder / DATABASE_NAME)
        if self.database.fact("phase") is None:
            self.close()
            raise InputError("was never finished. Run `ballotmesh init` again.", self.folder)
        self.database.share_with_readers()
        self.roll = RollBook(self.database.run)
        self._manifest: Manifest | None = None

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / DATABASE_NAME).is_file()

    @classmethod
    def create(cls, folder: Path | str, manifest: Manifest) -> Self:
        """Until it has a charter, an election that is there already takes the new manifest."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        database = Database(Path(folder) / DATABASE_NAME, create=True)
        try:
            with database.transaction():
                _set_up(database, manifest)
        finally:
            database.close()
        return cls(folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    @property
    def phase(self) -> Phase:
        return Phase(self.database.fact("phase"))

    @property
    def where_it_stands(self) -> str:
        return _WHERE_IT_STANDS[self.phase]

    def require(self, step: str, *phases: Phase) -> None:
        if self.phase not in phases:
            raise OutOfTurnError(f"cannot {step}: {self.where_it_stands}", self.folder)

    def enter(self, phase: Phase) -> None:
        self.database.set_fact("phase", phase)

    @property
    def manifest(self) -> Manifest:
        data = self.database.fact("manifest")
        if self._manifest is None or self._manifest.file_bytes != data:
            self._manifest = parse_manifest(data, self.database.path)
        return self._manifest

    @cached_property
    def signer(self) -> Signer:
        return Signer(self.database.fact("tallier seed"))

    @property
    def charter(self) -> Charter:
        """The latest attempt's."""
        self.require("read the charter", Phase.CEREMONY, Phase.VOID, *KEYED)
        return Charter.read(self._of_last_attempt("offer"))

    @property
    def verdict(self) -> Verdict | None:
        """Who ended the latest attempt, if a complaint did."""
        if (text := self._of_last_attempt("verdict")) is None:
            return None
        fields = json.loads(text)
        return Verdict(tuple(fields["culprits"]), fields["proven"], fields["deed"])

    @cached_property
    def certificate(self) -> Certificate:
        self.require("use the election's key", *KEYED)
        file = from_line(self.database.fact("certificate").encode(), CeremonyFile)
        return Certificate.from_file(file, check_proofs=False)

    @cached_property
    def scheme(self) -> BallotScheme:
        return scheme_for(self.manifest, self.certificate.context)

    @property
    def box_fingerprint(self) -> bytes | None:
        """None until the closed box has been added up."""
        fingerprint: bytes | None = self.database.fact("box fingerprint")
        return fingerprint

    @property
    def has_registrar(self) -> bool:
        """If so, every counted ballot is a member's."""
        return bool(self.certificate.charter.terms.registrar_key)

    def require_roll(self, step: str) -> None:
        if not self.has_registrar:
            raise BallotmeshError(f"cannot {step}: the charter names no registrar, and so no roll")
        if self.roll.digest is None:
            raise BallotmeshError(f"cannot {step}: first take the roll, with `ballotmesh roll`")

    def begin_attempt(self, terms: Terms) -> Charter:
        with self.database.transaction():
            self.require("draw up a charter", *UNKEYED)
            if self.phase is Phase.SETUP:
                self._require_thresholds()
            attempt = (self._of_last_attempt("attempt") or 0) + 1
            election_id = self.database.fact("election id")
            charter = Charter.draw_up(terms, self.manifest, election_id, attempt, self.signer)
            statement = "INSERT INTO attempts (attempt, offer) VALUES (?, ?)"
            self.database.run(statement, attempt, charter.offer.envelope)
            self.enter(Phase.CEREMONY)
        return charter

    def void_attempt(self, charter: Charter, complaint: SignedMessage, verdict: Verdict) -> None:
        with self._ending_attempt(charter, Phase.VOID):
            self.database.run(
                "UPDATE attempts SET complaint = ?, verdict = ? WHERE attempt = ?",
                complaint.envelope,
                json.dumps(dataclasses.asdict(verdict)),
                charter.attempt,
            )

    def accept_key(self, certificate: Certificate) -> None:
        with self._ending_attempt(certificate.charter, Phase.READY):
            self.database.set_fact("certificate", line_of(certificate.to_file()).decode())

    def sign(self, message: pb.Message, charter: Charter, recipient: int = 0) -> bytes:
        message.charter, message.recipient = charter.digest, recipient
        return seal(message, self.signer)

    def exclusively(self) -> AbstractContextManager[None]:
        """For work on the folder's files."""
        return exclusively(self.folder)

    @contextmanager
    def _ending_attempt(self, charter: Charter, phase: Phase) -> Iterator[None]:
        with self.database.transaction():
            self.require("end the ceremony", Phase.CEREMONY)
            if self.charter.digest != charter.digest:
                raise BallotmeshError("another command has drawn up a new charter meanwhile")
            yield
            self.enter(phase)

    def _require_thresholds(self) -> None:
        """An earlier version's `init` let these pass. Before a charter, the ballot can change."""
        if names := [quote(c.name) for c in self.manifest.contests if c.lacks_threshold]:
            raise InputError(
                f"no threshold is stated for the super-majority of {', '.join(names)}. Add one to"
                " the manifest, and run `ballotmesh init` again.",
                self.folder,
            )

    def _of_last_attempt(self, column: Literal["attempt", "offer", "verdict"]) -> Any:
        return self.database.value(f"SELECT {column} FROM attempts ORDER BY attempt DESC LIMIT 1")


def exclusively(folder: Path) -> AbstractContextManager[None]:
    cause = "another ballotmesh command is at work in it. Let that one finish."
    return locked(folder / ".lock", f"{folder}: {cause}")


def _set_up(database: Database, manifest: Manifest) -> None:
    phase = database.fact("phase")
    if phase is None:
        database.set_fact("phase", Phase.SETUP)
        database.set_fact("election id", secrets.token_bytes(ELECTION_ID_BYTES))
        database.set_fact("tallier seed", secrets.token_bytes(32))
    elif phase != Phase.SETUP and database.fact("manifest") != manifest.file_bytes:
        raise InputError("holds another election. Choose a new folder.", database.path.parent)
    database.set_fact("manifest", manifest.file_bytes)
