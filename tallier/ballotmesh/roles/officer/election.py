"""One poll: its state, its manifest and its key."""

import dataclasses
import json
import secrets
from contextlib import AbstractContextManager, closing
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

from ballotmesh.model.manifest import Manifest, parse_manifest
from ballotmesh.model.manifest.normalising import is_stored_as
from ballotmesh.protocol import Certificate, Charter, Panel, Policy, Terms
from ballotmesh.protocol.certificate import CeremonyFile
from ballotmesh.protocol.charter import ELECTION_ID_BYTES
from ballotmesh.protocol.judge import Verdict
from ballotmesh.protocol.wire import SignedMessage, Signer, pb, seal
from ballotmesh.roles.officer.file_names import BOX_ZIP_NAME, poll_directory
from ballotmesh.roles.officer.states import (
    PHASES,
    KeyEvent,
    KeyState,
    Phase,
    PollEvent,
    PollState,
    states_after,
)
from ballotmesh.store.election import LONE_POLL, ElectionStore
from ballotmesh.suites import BallotScheme
from ballotmesh.suites.registry import scheme_for
from ballotmesh.support import system
from ballotmesh.support.documents import from_line, line_of
from ballotmesh.support.errors import BallotmeshError, InputError, OutOfTurnError
from ballotmesh.support.files import locked
from ballotmesh.support.spelling import quote

__all__ = ["DATABASE_NAME", "KEYED", "UNKEYED", "Election", "Phase", "exclusively"]

DATABASE_NAME = "election.sqlite"
_SUBJECT_CHARACTERS = 60
_WHERE_IT_STANDS = {
    Phase.SETUP: "the election has no charter yet",
    Phase.CEREMONY: "the key ceremony is not finished",
    Phase.VOID: "the key ceremony ended in a complaint",
    Phase.READY: "the key is made, and voting has not opened",
    Phase.VOTING: "voting is open",
    Phase.CLOSED: "voting has closed, and the count is not finished",
    Phase.COUNTED: "the election has been counted",
    Phase.FAILED: "its key was never made, and its number is given up",
    Phase.ABANDONED: "it was abandoned, and is never counted",
}
KEYED = (Phase.READY, Phase.VOTING, Phase.CLOSED, Phase.COUNTED, Phase.ABANDONED)
UNKEYED = (Phase.SETUP, Phase.CEREMONY, Phase.VOID)


class Election:
    """A lone election, or the poll of a meeting that has that number.

    Its state is all in the database. `shared` is its meeting's store, which it then leaves open.
    """

    def __init__(
        self, folder: Path | str, poll: int | None = None, *, shared: ElectionStore | None = None
    ) -> None:
        self.folder = Path(folder)
        self.number = LONE_POLL if poll is None else poll
        self._is_shared = shared is not None
        self.store = shared.of_poll(self.number) if shared else open_store(self.folder, self.number)
        self.is_lone = self.store.meeting.title() is None
        if cause := self._why_not_there(poll):
            self.close()
            raise InputError(cause, self.folder)
        # The directory of its own files.
        self.files = self.folder if self.is_lone else self.folder / poll_directory(self.number)
        if not shared:
            self.store.share_with_readers()
        self.roll = self.store.roll
        self._manifest: Manifest | None = None
        self._certificate: Certificate | None = None

    @staticmethod
    def exists(folder: Path) -> bool:
        return (folder / DATABASE_NAME).is_file()

    @classmethod
    def create(cls, folder: Path | str, manifest: Manifest) -> Self:
        """Until it has a charter, an election that is there already takes the new manifest."""
        system.make_database_folder(Path(folder))
        with closing(ElectionStore(Path(folder) / DATABASE_NAME, create=True)) as store:
            _set_up(store, manifest)
        return cls(folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if not self._is_shared:
            self.store.close()

    @property
    def phase(self) -> Phase:
        return PHASES[_states(self.store)]

    @property
    def where_it_stands(self) -> str:
        return _WHERE_IT_STANDS[self.phase]

    def require(self, step: str, *phases: Phase) -> None:
        if self.phase not in phases:
            raise self._out_of_turn(step)

    def advance(self, event: KeyEvent | PollEvent) -> None:
        """The one place where a state changes. Call it in the transaction that does the step."""
        with self.store.transaction():
            if (states := states_after(*_states(self.store), event)) is None:
                raise self._out_of_turn(event)
            self.store.poll.set_states(*states)

    @property
    def manifest(self) -> Manifest:
        data = self.store.poll.manifest()
        if self._manifest is None or self._manifest.file_bytes != data:
            self._manifest = parse_manifest(data, self.store.path)
        return self._manifest

    @property
    def subject(self) -> str:
        return subject_of(self.manifest)

    @property
    def panel(self) -> Panel | None:
        """None for a lone election."""
        return stored_panel(self.store)

    @cached_property
    def signer(self) -> Signer:
        return Signer(self.store.officer_seed())

    @property
    def charter(self) -> Charter:
        """The latest attempt's."""
        self.require("read the charter", Phase.CEREMONY, Phase.VOID, Phase.FAILED, *KEYED)
        if self.is_lone and self.store.successions.count():
            return self.certificate.charter
        charter = Charter.read(self.store.key.latest_offer())
        return charter.with_lineage(panel.lineage) if (panel := self.panel) else charter

    @property
    def verdict(self) -> Verdict | None:
        """Who ended the latest attempt, if a complaint did."""
        if not (text := self.store.key.latest("verdict")):
            return None
        fields = json.loads(text)
        return Verdict(tuple(fields["culprits"]), fields["proven"], fields["deed"])

    @property
    def certificate(self) -> Certificate:
        """With every succession so far, since another command may enact one at any time."""
        steps = self.store.successions.count()
        if self._certificate is None or len(self._certificate.lineage.steps) != steps:
            self.require("use the election's key", *KEYED)
            file = from_line(self.store.key.latest("certificate").encode(), CeremonyFile)
            file = dataclasses.replace(file, successions=self.store.successions.enacted())
            self._certificate = Certificate.from_file(file, check_proofs=False)
        return self._certificate

    @cached_property
    def scheme(self) -> BallotScheme:
        return scheme_for(self.manifest, self.certificate.context)

    @property
    def box_fingerprint(self) -> bytes | None:
        """None until the closed box has been added up."""
        return self.store.count.box_fingerprint()

    @property
    def is_packed(self) -> bool:
        """Whether closing has finished. Holders who approve by button need no file."""
        return bool(self.box_fingerprint) and (
            (self.files / BOX_ZIP_NAME).exists() or self.charter.terms.policy is Policy.BUTTON
        )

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
        store = self.store
        if not self.is_lone:
            raise BallotmeshError("a poll has one attempt. Put its item again, under a new number.")
        with store.transaction():
            if self.phase is Phase.SETUP:
                require_thresholds(self.manifest, self.folder, "run `ballotmesh init` again")
            self.advance(KeyEvent.DRAW_UP)
            attempt, election_id = len(store.key.offers()) + 1, store.poll.election_id()
            charter = Charter.draw_up(terms, self.manifest, election_id, attempt, self.signer)
            store.key.add_attempt(attempt, charter.offer.envelope)
            if terms.return_codes:
                # No copy can have taken a ballot under a charter that is only now drawn up.
                store.return_codes.mark_original()
        return charter

    def void_attempt(self, charter: Charter, complaint: SignedMessage, verdict: Verdict) -> None:
        with self.store.transaction():
            self._end_attempt(charter, KeyEvent.VOID)
            self.store.key.set_complaint(complaint.envelope)
            self.store.key.set_latest("verdict", json.dumps(dataclasses.asdict(verdict)))

    def accept_key(self, certificate: Certificate) -> None:
        with self.store.transaction():
            self._end_attempt(certificate.charter, KeyEvent.ACCEPT)
            self.files.mkdir(exist_ok=True)
            self.store.key.set_latest("certificate", line_of(certificate.to_file()).decode())

    def sign(self, message: pb.Message, charter: Charter, recipient: int = 0) -> bytes:
        message.charter, message.recipient = charter.digest, recipient
        return seal(message, self.signer)

    def exclusively(self) -> AbstractContextManager[None]:
        """For work on its files."""
        self.files.mkdir(exist_ok=True)
        return exclusively(self.files)

    def _why_not_there(self, poll: int | None) -> str:
        if not self.is_lone and poll is None:
            return "holds a meeting, and this is for one poll or a lone election"
        if self.store.poll.exists():
            return ""
        if self.number == LONE_POLL and self.is_lone:
            return "was never finished. Run `ballotmesh init` again."
        return f"has no poll {poll}. `ballotmesh status` says what it has."

    def _out_of_turn(self, step: str) -> OutOfTurnError:
        poll = "" if self.is_lone else f"poll {self.number}: "
        return OutOfTurnError(f"{poll}cannot {step}: {self.where_it_stands}", self.folder)

    def _end_attempt(self, charter: Charter, event: KeyEvent) -> None:
        self.advance(event)
        if self.charter.digest != charter.digest:
            raise BallotmeshError("another command has drawn up a new charter meanwhile")


def open_store(folder: Path, poll: int) -> ElectionStore:
    if folder.is_file():
        raise InputError("is a file. Name the election's folder here.", folder)
    if not Election.exists(folder):
        cause = "holds no election. Check the name, or start one with `ballotmesh init`."
        raise InputError(cause, folder)
    return ElectionStore(folder / DATABASE_NAME, poll)


def stored_panel(store: ElectionStore) -> Panel | None:
    envelope = store.meeting.panel()
    return _read_panel(envelope, tuple(store.successions.enacted())) if envelope else None


@lru_cache(maxsize=4)
def _read_panel(envelope: bytes, enacted: tuple[bytes, ...]) -> Panel:
    panel = Panel.read(envelope)
    return panel.with_lineage(panel.lineage.merged(enacted))


def subject_of(manifest: Manifest) -> str:
    """What tells a poll from the others, whose ballots may all bear the meeting's title."""
    if len(manifest.contests) != 1:
        return manifest.title
    name, text = manifest.contests[0].name, " ".join(manifest.contests[0].text.split())
    if len(text) > _SUBJECT_CHARACTERS:
        text = f"{text[:_SUBJECT_CHARACTERS].rstrip()}..."
    return f"{name}: {text}" if text else name


def require_thresholds(manifest: Manifest, source: Path | str, then: str) -> None:
    """An earlier version's `init` let these pass. Before a charter, the ballot can change."""
    if names := [quote(contest.name) for contest in manifest.contests if contest.lacks_threshold]:
        raise InputError(
            f"no threshold is stated for the super-majority of {', '.join(names)}. Add one to the "
            f"manifest, and {then}.",
            source,
        )


def exclusively(folder: Path) -> AbstractContextManager[None]:
    cause = "another ballotmesh command is at work in it. Let that one finish."
    return locked(folder / ".lock", f"{folder}: {cause}")


def _states(store: ElectionStore) -> tuple[KeyState, PollState]:
    key, poll = store.poll.states()
    return KeyState(key), PollState(poll)


def _set_up(store: ElectionStore, manifest: Manifest) -> None:
    with store.transaction():
        if store.meeting.title() is not None:
            cause = "holds a meeting. Add a ballot to it with `ballotmesh agenda`."
            raise InputError(cause, store.path.parent)
        store.set_officer_seed_once(secrets.token_bytes(32))
        if not store.poll.exists():
            states = KeyState.NO_CHARTER, PollState.NOT_OPEN
            store.poll.add(states, secrets.token_bytes(ELECTION_ID_BYTES), manifest.file_bytes)
        elif _states(store)[0] is KeyState.NO_CHARTER:
            store.poll.set_manifest(manifest.file_bytes)
        elif not is_stored_as(manifest, store.poll.manifest()):
            raise InputError("holds another election. Choose a new folder.", store.path.parent)
