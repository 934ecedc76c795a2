"""A meeting's folder: its panel, its agenda and its polls."""

import secrets
from collections.abc import Collection
from contextlib import closing
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

from ballotmesh.protocol import Panel, PollRules, Terms
from ballotmesh.protocol.charter import ELECTION_ID_BYTES
from ballotmesh.protocol.wire import Signer
from ballotmesh.roles.officer.election import DATABASE_NAME, Election, open_store, stored_panel
from ballotmesh.roles.officer.file_names import PANEL_NAME
from ballotmesh.roles.officer.meeting.agenda import Agenda
from ballotmesh.roles.officer.meeting.panel_file import write_panel_file
from ballotmesh.roles.officer.states import KeyEvent, KeyState, Phase, PollState, phase_of
from ballotmesh.store.election import NO_POLL, ElectionStore
from ballotmesh.support import system
from ballotmesh.support.errors import BallotmeshError, InputError, OutOfTurnError
from ballotmesh.support.text import printable

# Each keeps its key's tables of powers.
_ELECTIONS_KEPT = 12


class Meeting:
    """Any thread may use it. Its state is all in the database, which its elections share."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.store = open_store(self.folder, NO_POLL)
        if self.store.meeting.title() is None:
            self.store.close()
            raise InputError(_LONE, self.folder)
        self.store.share_with_readers()
        # Its entries and credentials. Ask an election's for claims and ballots.
        self.roll = self.store.roll.chain
        self.agenda = Agenda(self.store, self.write_panel_file)
        self._elections = lru_cache(_ELECTIONS_KEPT)(self._open_election)

    @staticmethod
    def exists(folder: Path) -> bool:
        """False for a lone election's folder."""
        if not Election.exists(folder):
            return False
        with closing(open_store(folder, NO_POLL)) as store:
            return store.meeting.title() is not None

    @classmethod
    def create(cls, folder: Path | str, title: str = "") -> Self:
        """Until it has a panel, a meeting that is there already takes the new title.

        A meeting with no title of its own is named after its folder.
        """
        folder, title = Path(folder), " ".join(printable(title).split())
        system.make_database_folder(folder)
        with (
            closing(ElectionStore(folder / DATABASE_NAME, NO_POLL, create=True)) as store,
            store.transaction(),
        ):
            tables, before = store.meeting, store.meeting.title()
            if before is None and tables.polls():
                raise InputError(_LONE, folder)
            store.set_officer_seed_once(secrets.token_bytes(32))
            if tables.panel() is None:
                tables.set_title(title or before or printable(folder.resolve().name))
        return cls(folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    @property
    def title(self) -> str:
        return self.store.meeting.title() or ""

    @cached_property
    def signer(self) -> Signer:
        return Signer(self.store.officer_seed())

    @property
    def panel(self) -> Panel | None:
        return stored_panel(self.store)

    def require_panel(self, step: str) -> Panel:
        if (panel := self.panel) is None:
            raise OutOfTurnError(f"cannot {step}: the meeting has no panel yet", self.folder)
        return panel

    def polls(self) -> dict[int, Phase]:
        """Every number that has been taken, rising. It costs one small query."""
        return {number: phase_of(key, poll) for number, key, poll, _ in self.store.meeting.polls()}

    def polls_in(self, *phases: Phase) -> list[int]:
        return [number for number, phase in self.polls().items() if phase in phases]

    def election(self, number: int) -> Election:
        """It need not be closed, and serves until the meeting is."""
        return self._elections(number)

    def require_panel_unused(self) -> None:
        if self.polls() or self.roll.digest is not None or self.store.successions.count():
            raise BallotmeshError(
                f"{self.folder}: the panel cannot change once it has a roll or a poll, or a "
                "board has been replaced. For other guardians or terms, begin a new meeting in a "
                "new folder."
            )

    def set_panel(self, terms: Terms, rules: PollRules, title: str = "") -> Panel:
        """Signs a new one, in place of any that no poll and no roll depends on."""
        with self.store.transaction():
            self.require_panel_unused()
            title = " ".join(printable(title).split()) or self.title
            panel_id = secrets.token_bytes(ELECTION_ID_BYTES)
            panel = Panel.draw_up(title, terms, rules, panel_id, self.signer)
            self.store.meeting.set_title(title)
            self.store.meeting.set_panel(panel.offer.envelope)
        self.write_panel_file()
        return panel

    def write_panel_file(self) -> None:
        """If there is a panel."""
        with self.store.transaction():
            if panel := self.panel:
                hints = self.agenda.groups(), self.agenda.languages()
                write_panel_file(self.folder / PANEL_NAME, panel, *hints)

    def begin_poll(self, item: int, members: Collection[int], after: int = 0) -> Election:
        """Takes the next number, above `after` too, and signs its charter with those members.

        The number is stored before any board can hear of it, so it is never taken twice.
        """
        with self.store.transaction():
            panel, manifest = self.require_panel("put a poll"), self.agenda.item(item).manifest
            number = max([after, *self.polls()]) + 1
            election_id = secrets.token_bytes(ELECTION_ID_BYTES)
            charter = panel.draw_up_poll(number, members, manifest, election_id, self.signer)
            # Boards drop an unfinished ceremony when they join the next.
            for unfinished in self.polls_in(Phase.CEREMONY, Phase.VOID):
                self.election(unfinished).advance(KeyEvent.GIVE_UP)
            store, states = self.store.of_poll(number), (KeyState.NO_CHARTER, PollState.NOT_OPEN)
            store.poll.add(states, election_id, manifest.file_bytes, item)
            store.key.add_attempt(charter.attempt, charter.offer.envelope)
            self._open_election(number).advance(KeyEvent.DRAW_UP)
            self.store.meeting.set_may_lack_polls(False)
        return self.election(number)

    def _open_election(self, number: int) -> Election:
        return Election(self.folder, number, shared=self.store)


def open_folder(folder: Path, poll: int | None = None) -> Meeting | Election:
    """The poll with that number, or else the whole meeting or the lone election."""
    return Meeting(folder) if poll is None and Meeting.exists(folder) else Election(folder, poll)


def choose_poll(folder: Path, number: int | None, *phases: Phase) -> Election:
    """A lone election, or the poll of a meeting that a command means.

    Without a number, that is the only poll in the first of `phases` that any poll is in.
    """
    if number is not None or not Meeting.exists(folder):
        return Election(folder, number)
    with Meeting(folder) as meeting:
        numbers = next(filter(None, map(meeting.polls_in, phases)), [])
        if not numbers:
            wanted = _WANTED.get(phases[0], "ready for that")
            raise OutOfTurnError(f"no poll of this meeting is {wanted}", folder)
        if len(numbers) > 1:
            lines = [f"  --poll {n}: {printable(meeting.election(n).subject)}" for n in numbers]
            raise InputError("\n".join(["say which poll:", *lines]), folder)
    return Election(folder, numbers[0])


_LONE = "holds a lone election, and no meeting. A meeting begins in a new folder."
_WANTED = {
    Phase.READY: "waiting to open",
    Phase.VOTING: "open",
    Phase.CLOSED: "closed and waiting for its count",
    Phase.COUNTED: "counted",
}
