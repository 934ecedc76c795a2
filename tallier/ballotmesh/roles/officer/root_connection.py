"""Stays connected to the mesh for hours, through a root that may be unplugged or exchanged."""

import dataclasses
import threading
from collections.abc import Callable, Sequence
from typing import Self, TypeVar

from ballotmesh.boards import Mesh, only_port
from ballotmesh.boards.link import EVERYONE, USB_BOARD
from ballotmesh.protocol.wire import pb
from ballotmesh.roles.officer.courier import Courier
from ballotmesh.roles.officer.session import LISTEN_S, CancelledError, GuardianView, WaitOptions
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.text import printable

_Outcome = TypeVar("_Outcome")

_RETRY_S = 1.0
# Seldom, since a ceremony or a count may need the air.
_POLL_EVERYONE_S = 2.0
_POLL_KNOWN_S = 2.0


class _WrongPortError(BallotmeshError):
    """The port that is open no longer leads to the root."""


class RootConnection:
    """Polls the boards on a thread of its own, and lends the mesh to one step at a time.

    Without `port`, it takes whichever board is plugged in.
    """

    def __init__(self, port: str | None, courier: Courier | None = None) -> None:
        self.courier = courier
        # The latest that was open, so that what it heard outlasts an unplugged root.
        self.mesh: Mesh | None = None
        self._port = port
        self._is_open = False
        self._why_closed = "Looking for the root."
        self._talking = threading.Lock()
        self._lent = threading.Lock()
        self._closing = threading.Event()
        self._thread = threading.Thread(
            target=self._stay_connected, name="root connection", daemon=True
        )

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.join()
        with self._talking:
            self._close("The console is closing.")

    @property
    def problem(self) -> str:
        """Why no board can be reached, and what to try. Empty while the root answers."""
        if not (self._is_open and self.mesh):
            return self._why_closed
        if self.mesh.link.connected:
            own = self.mesh.statuses.get(USB_BOARD)
            return "" if own and own.status.role == pb.ROLE_ROOT else self._why_closed
        return "The root does not answer. Plug it in again, or plug in a spare: nothing is lost."

    def run(self, step: Callable[[Mesh, WaitOptions], _Outcome], watch: WaitOptions) -> _Outcome:
        """Waits for a root if there is none, and resumes the step if another takes its place."""
        if not self._lent.acquire(blocking=False):
            raise BallotmeshError("the boards are busy with another step. Let that one finish.")
        try:
            with self._talking:
                return self._run_on_any_root(step, watch)
        finally:
            self._lent.release()

    def _run_on_any_root(
        self, step: Callable[[Mesh, WaitOptions], _Outcome], watch: WaitOptions
    ) -> _Outcome:
        def show(views: Sequence[GuardianView]) -> None:
            self._poll_boards()
            watch.show(views)

        while not (watch.cancel.is_set() or self._closing.is_set()):
            if mesh := self._open():
                try:
                    return step(mesh, dataclasses.replace(watch, show=show))
                except _WrongPortError as error:
                    self._close(str(error))
            watch.cancel.wait(_RETRY_S)
        raise CancelledError

    def _stay_connected(self) -> None:
        pause_s = 0.0
        while not self._closing.wait(pause_s):
            if self._lent.locked():
                pause_s = LISTEN_S
                continue
            with self._talking:
                pause_s = 0.0 if self._listen() else _RETRY_S

    def _listen(self) -> bool:
        if (mesh := self._open()) is None:
            return False
        try:
            self._poll_boards()
        except _WrongPortError as error:
            self._close(str(error))
            return False
        for _ in mesh.listen(LISTEN_S):
            pass
        return True

    def _poll_boards(self) -> None:
        mesh = self.mesh
        assert mesh is not None
        port = printable(mesh.link.port)
        if not mesh.link.connected and self._has_moved_from(mesh.link.port):
            raise _WrongPortError(f"The root has left {port}. Looking for it on another port.")
        own = mesh.statuses.get(USB_BOARD)
        if own and own.status.role != pb.ROLE_ROOT:
            raise _WrongPortError(f"The board on {port} is not a root. Plug in the root instead.")
        mesh.poll([EVERYONE], _POLL_EVERYONE_S)
        mesh.poll({USB_BOARD, *mesh.statuses}, _POLL_KNOWN_S)

    def _has_moved_from(self, port: str) -> bool:
        try:
            return only_port(self._port) != port
        except BallotmeshError:
            return False

    def _open(self) -> Mesh | None:
        if not self._is_open:
            try:
                self.mesh = Mesh(only_port(self._port), self.courier).__enter__()
            except BallotmeshError as error:
                self._why_closed = f"No root: {error}"
                return None
            self._is_open = True
        return self.mesh

    def _close(self, reason: str) -> None:
        self._why_closed = reason
        if self._is_open and self.mesh:
            self._is_open = False
            self.mesh.__exit__()
