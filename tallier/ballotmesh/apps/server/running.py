"""Runs the server on a thread of its own, for the command and the console alike."""

import asyncio
import ipaddress
import socket
import ssl
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from ballotmesh.apps.server.app import PAGE_FOLDER, make_app
from ballotmesh.apps.server.batcher import BallotBatcher
from ballotmesh.apps.server.connections import Connections, with_deadlines
from ballotmesh.apps.server.lone_api import LoneApi
from ballotmesh.apps.server.meeting_api import MeetingApi
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.meeting import Meeting
from ballotmesh.roles.officer.polling.remote import Hours, RemoteBox
from ballotmesh.support import system
from ballotmesh.support.errors import BallotmeshError, InputError

_BACKLOG = 4096
_SHUTDOWN_S = 10
# uvicorn ticks ten times a second.
_TICKS_EACH_LOOK = 5
_NO_NPM = (
    "because npm did not work when Ballotmesh was built. Install npm (sudo apt-get install npm), "
    "and then install Ballotmesh again or run `make setup`."
)


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    # Zero takes any that is free.
    port: int = 8440
    certificate: Path | None = None
    private_key: Path | None = None
    # The last two are for a lone election. Each time that is given is stored, in place of the one
    # before.
    hours: Hours = field(default_factory=Hours)
    # From one address. A vote takes three.
    requests_each_minute: int = 600


class Server:
    """Within `with`, it is listening. Killing it at any moment loses no ballot with a receipt."""

    # A lone election's. A meeting's polls are found as they open, whoever opens them.
    box: RemoteBox

    def __init__(
        self, served: Election | Meeting, settings: Settings, warn: Callable[[str], None]
    ) -> None:
        self._batcher = BallotBatcher()
        self._api: LoneApi | MeetingApi
        if isinstance(served, Meeting):
            self._api = MeetingApi(served, self._batcher)
        else:
            hours, rate = settings.hours, settings.requests_each_minute
            self._api = LoneApi(served, self._batcher, hours, rate)
            self.box = self._api.box
        if _lacks_library(suite := self._api.terms.suite):
            raise BallotmeshError(
                f"the voting page lacks its library for the {suite} suite, {_NO_NPM}"
            )
        if _lacks_library("ed25519"):
            warn(f"Older phones and browsers cannot vote, {_NO_NPM}")
        if _lacks_library("qr"):
            warn(f"The page shows the link for a second device without its QR code, {_NO_NPM}")
        self._settings, self._warn = settings, warn

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(closing(self._batcher))
            system.allow_many_connections()
            config = self._config()
            listener = stack.enter_context(_listen(self._settings))
            # Only now, so that a server that could not start has changed nothing.
            self._api.start()
            server = _Uvicorn(config, listener, self._keep_hours)
            self._address = listener.getsockname()[:2]
            self._thread = threading.Thread(target=server.run, name="server")
            self._thread.start()
            stack.callback(self._thread.join)
            stack.callback(setattr, server, "should_exit", True)
            self._exits = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    @property
    def url(self) -> str:
        host, port = self._address
        scheme = "https" if self._settings.certificate else "http"
        return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}/"

    @property
    def is_loopback(self) -> bool:
        return ipaddress.ip_address(self._address[0]).is_loopback

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def _keep_hours(self) -> None:
        try:
            self._api.keep_hours()
        except BallotmeshError as error:
            self._warn(str(error))

    def _config(self) -> uvicorn.Config:
        settings, app = self._settings, make_app(self._api.routes, self._warn)
        config = uvicorn.Config(
            with_deadlines(app),
            interface="asgi3",
            loop="asyncio",
            http="h11",
            ws="none",
            lifespan="off",
            # A log of addresses and times would say who cast each published ballot.
            access_log=False,
            log_config=None,
            log_level="error",
            server_header=False,
            timeout_graceful_shutdown=_SHUTDOWN_S,
            ssl_certfile=settings.certificate,
            ssl_keyfile=settings.private_key,
        )
        try:
            config.load()
        except (ssl.SSLError, OSError) as error:
            cause = f"is no PEM certificate that goes with the private key ({error.strerror})"
            raise InputError(cause, settings.certificate or "") from None
        return config


class _Uvicorn(uvicorn.Server):
    """It listens on nothing itself, and is handed its connections."""

    def __init__(
        self, config: uvicorn.Config, listener: socket.socket, tick: Callable[[], None]
    ) -> None:
        super().__init__(config)
        self._listener, self._tick = listener, tick
        self._connections = Connections()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets=[])

    async def main_loop(self) -> None:
        make_protocol = partial(H11Protocol, self.config, self.server_state)
        async with asyncio.TaskGroup() as tasks:
            accepting = tasks.create_task(
                self._connections.accept(self._listener, make_protocol, self.config.ssl)
            )
            await super().main_loop()
            accepting.cancel()

    async def on_tick(self, counter: int) -> bool:
        self._connections.end_overdue()
        if counter % _TICKS_EACH_LOOK == 0:
            self._tick()
        return await super().on_tick(counter)


def _lacks_library(name: str) -> bool:
    """One that the page needs has its types there, and the build adds the library itself."""
    types = PAGE_FOLDER / "libraries" / f"{name}.d.ts"
    return types.exists() and not types.with_name(f"{name}.js").exists()


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server(
            (settings.host, settings.port), family=family, backlog=_BACKLOG
        )
    except OSError as error:
        # create_server adds the address to the system's own words.
        words = str(error.strerror).partition(" (while")[0]
        cause = words if error.errno and error.errno > 0 else "no such address"
        raise BallotmeshError(
            f"cannot listen on {settings.host}, port {settings.port}: {cause.lower()}"
        ) from None
    # Connections inherit this. Without it, each answer's body would wait for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
