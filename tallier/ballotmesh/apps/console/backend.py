"""What the console has open: the election, the root, and threads for whatever is slow."""

import asyncio
import dataclasses
import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import ParamSpec, Self, TypeVar

from ballotmesh.apps.rehearsal.interactive import Rehearsal
from ballotmesh.apps.server import Server, Settings
from ballotmesh.boards import LastStatus, Mesh
from ballotmesh.model.manifest import Manifest
from ballotmesh.protocol import Member
from ballotmesh.roles.officer.backup import back_up
from ballotmesh.roles.officer.courier import Courier
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.root_connection import RootConnection
from ballotmesh.roles.officer.session import GuardianView, WaitOptions
from ballotmesh.roles.officer.snapshot import Snapshot, snapshot_of
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.progress import Progress

_Arguments = ParamSpec("_Arguments")
_Outcome = TypeVar("_Outcome")

# More than the console ever has jobs at once, so that none waits for a thread.
_THREADS = 12
_WATCH = WaitOptions()


class BaseBackend(ABC):
    """What a lone election and a meeting share. With a `rehearsal`, `port` is not used."""

    # What the screen shows. Only `refresh` replaces it.
    shown: object

    def __init__(
        self,
        folder: Path,
        port: str | None,
        rehearsal: Rehearsal | None,
        watch: WaitOptions = _WATCH,
    ) -> None:
        self.folder = folder
        self.rehearsal = rehearsal
        self.watch = watch
        self.courier = Courier(folder)
        self.root = RootConnection(rehearsal.root_port if rehearsal else port, self.courier)
        # Every step stores its work as it goes, so any of them may stop once this is set.
        self.closing = threading.Event()
        # The voting page's, while it is served.
        self.server: Server | None = None
        self._serving = ExitStack()
        self._opening = threading.Lock()
        self._refreshing = asyncio.Lock()
        self._threads = ThreadPoolExecutor(_THREADS, "console")
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as exits:
            exits.callback(self._close_folder)
            self.shown = self.snapshot()
            if self.rehearsal:
                exits.enter_context(self.rehearsal)
            self.folder.mkdir(parents=True, exist_ok=True)
            exits.enter_context(self.root)
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self._threads.shutdown(cancel_futures=True)
        self.stop_serving()
        self._exits.close()

    @abstractmethod
    def snapshot(self) -> object:
        """Reads the folder."""

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def roster(self) -> tuple[Member, ...]:
        """Empty until the guardians are chosen."""

    @property
    @abstractmethod
    def needs_root(self) -> bool: ...

    @property
    @abstractmethod
    def can_back_up(self) -> bool: ...

    @abstractmethod
    def back_up(self, path: Path) -> None: ...

    @abstractmethod
    def play_holders(self, numbers: Sequence[int], progress: Progress) -> list[int]:
        """In a rehearsal, they approve what is waiting. Returns those who could."""

    @abstractmethod
    def _close_folder(self) -> None: ...

    async def refresh(self) -> bool:
        """Returns whether `shown` has changed."""
        async with self._refreshing:
            before, self.shown = self.shown, await self.run(self.snapshot)
            return self.shown != before

    def stop_serving(self) -> None:
        self._serving.close()
        self.server = None

    def is_silent(self, last_status: LastStatus) -> bool:
        return last_status.silent_for_s > self.watch.absent_after_s

    async def run(
        self,
        job: Callable[_Arguments, _Outcome],
        *arguments: _Arguments.args,
        **keywords: _Arguments.kwargs,
    ) -> _Outcome:
        """Runs `job` on another thread than the screen's."""
        call = partial(job, *arguments, **keywords)
        return await asyncio.get_running_loop().run_in_executor(self._threads, call)


class Backend(BaseBackend):
    """A lone election's."""

    shown: Snapshot
    _election: Election | None = None

    @property
    def election(self) -> Election:
        with self._opening:
            if self._election is None:
                if not Election.exists(self.folder):
                    raise BallotmeshError("there is no election yet. Write its ballot first.")
                self._election = Election(self.folder)
            return self._election

    def create_election(self, manifest: Manifest) -> None:
        # Under the lock, so that nobody opens it half made.
        with self._opening:
            Election.create(self.folder, manifest).close()

    def serve(self, settings: Settings, warn: Callable[[str], None]) -> None:
        self.server = self._serving.enter_context(Server(self.election, settings, warn))

    def snapshot(self) -> Snapshot:
        has_election = self._election is not None or Election.exists(self.folder)
        return snapshot_of(self.election) if has_election else Snapshot()

    @property
    def title(self) -> str:
        return self.shown.manifest.title if self.shown.manifest else "A new election"

    @property
    def roster(self) -> tuple[Member, ...]:
        return self.shown.charter.terms.roster if self.shown.charter else ()

    @property
    def needs_root(self) -> bool:
        return self.shown.phase not in (Phase.READY, Phase.VOTING, Phase.COUNTED)

    @property
    def can_back_up(self) -> bool:
        return self.shown.manifest is not None

    def back_up(self, path: Path) -> None:
        back_up(self.election, path)

    def play_holders(self, numbers: Sequence[int], progress: Progress) -> list[int]:
        assert self.rehearsal is not None
        return self.rehearsal.play_holders(self.election, numbers, progress)

    async def run_on_mesh(
        self,
        step: Callable[[Election, Mesh, WaitOptions], _Outcome],
        show: Callable[[Sequence[GuardianView]], None],
        cancel: threading.Event,
        patience_s: float = math.inf,
    ) -> _Outcome:
        """By default for as long as it takes: the officer sees what is amiss, and decides."""
        watch = dataclasses.replace(self.watch, show=show, cancel=cancel, patience_s=patience_s)
        try:
            return await self.run(self.root.run, partial(step, self.election), watch)
        finally:
            # If it is the worker that was cancelled, its thread is still waiting on the boards.
            cancel.set()

    def _close_folder(self) -> None:
        if self._election:
            self._election.close()
