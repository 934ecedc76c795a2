"""python -m tools.bench.serve.hall [--phones N]

A hall's phones, all at one loopback address, wait for a poll at a real `ballotmesh serve` with its
default limits, and then vote. Each makes the requests that the page makes.
"""

# The tests' meeting, which needs no boards, has no annotations.
# mypy: allow-untyped-calls

import argparse
import asyncio
import json
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Any

from helpers.known_meetings import KnownMeeting
from tools.bench.serve.load import ServerProcess

from ballotmesh.apps.rehearsal.phone import Phone, read_mailing
from ballotmesh.apps.server.ballots import CLAIM_HEADER
from ballotmesh.apps.server.meeting_api import member_digest
from ballotmesh.model.manifest import motion_manifest
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.remote import Submission
from ballotmesh.roles.officer.polling.roll_import import take_roll_file
from ballotmesh.roles.registrar import Registrar
from ballotmesh.roles.registrar.office import LETTERS_NAME
from ballotmesh.suites import BallotState
from ballotmesh.support.documents import to_base64

# Phones sign in over the first span, and the server's idle work is measured over the second.
_ARRIVING_S = 25
_WAITING_S = 20
# Each member casts at a random moment within this of seeing the poll.
_DECIDING_S = 30


class _Line:
    """As a browser, it tries a new connection if the one that it kept has been closed."""

    def __init__(self, address: str) -> None:
        self._host, _, self._port = address.partition(":")
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def ask(
        self, route: str, body: bytes = b"", headers: Mapping[str, str] | None = None
    ) -> Any:
        fields = {"Host": self._host, "Content-Length": len(body), **(headers or {})}
        lines = [f"{'POST' if body else 'GET'} /api/{route} HTTP/1.1"]
        lines += [f"{name}: {value}" for name, value in fields.items()]
        request = "\r\n".join([*lines, "", ""]).encode() + body
        if self._streams:
            try:
                return await self._exchange(request, *self._streams)
            except (ConnectionError, asyncio.IncompleteReadError):
                self.close()
        self._streams = await asyncio.open_connection(self._host, self._port)
        return await self._exchange(request, *self._streams)

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None

    async def _exchange(
        self, request: bytes, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> Any:
        writer.write(request)
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.lower().split(": ", 1) for line in lines)
        answer = await reader.readexactly(int(headers["content-length"]))
        if int(status.split()[1]) != HTTPStatus.OK:
            raise AssertionError(f"an honest phone was refused: {answer!r}")
        if headers.get("connection") == "close":
            self.close()
        return json.loads(answer)


@dataclass
class _Member:
    question: bytes
    submission: Submission
    saw_poll_at: float = 0
    receipt_wait_s: float = 0

    async def attend(self, address: str, rng: random.Random) -> None:
        await asyncio.sleep(rng.uniform(0, _ARRIVING_S))
        line, version = _Line(address), ""
        await line.ask("election")
        while not (agenda := await line.ask(f"agenda?since={version}")).get("polls"):
            if not version:
                await line.ask("member", self.question)
            version = agenda["version"]
            await asyncio.sleep(agenda["again_s"])
        following = asyncio.create_task(_follow(_Line(address), agenda))
        await line.ask("polls/1")
        await line.ask("polls/1/voter", self.question)
        self.saw_poll_at = time.perf_counter()
        await asyncio.sleep(rng.uniform(0, _DECIDING_S))
        sent_at, claim = time.perf_counter(), self.submission.claim.to_line().decode().strip()
        await line.ask("polls/1/ballot", self.submission.data, {CLAIM_HEADER: claim})
        self.receipt_wait_s = time.perf_counter() - sent_at
        following.cancel()
        line.close()


async def _follow(line: _Line, agenda: Any) -> None:
    """The page goes on asking while its ballot is being marked."""
    try:
        while True:
            await asyncio.sleep(agenda["again_s"])
            agenda = await line.ask(f"agenda?since={agenda['version']}")
    finally:
        line.close()


def _member(poll: Election, code: str) -> _Member:
    phone, [style] = Phone(poll.scheme, poll.certificate, code), poll.manifest.styles.values()
    key = phone.signer.public_key
    signature = phone.signer.sign(member_digest(poll.certificate.pinned_fingerprint, key))
    question = json.dumps({"credential": to_base64(key), "signature": to_base64(signature)})
    return _Member(question.encode(), phone.seal(style.id, {}, 1).submission)


async def _hold(poll: Election, members: list[_Member], server: ServerProcess) -> dict[str, float]:
    rng = random.Random(0)
    async with asyncio.TaskGroup() as phones:
        for member in members:
            phones.create_task(member.attend(server.address, rng))
        await asyncio.sleep(_ARRIVING_S)
        arrived_cpu_s = server.cpu_s()
        await asyncio.sleep(_WAITING_S)
        BallotBox(poll).open()
        opened_at, opened_cpu_s = time.perf_counter(), server.cpu_s()
    waits_s = statistics.quantiles([member.receipt_wait_s for member in members], n=100)
    return {
        "phones": len(members),
        "waiting_share_of_a_core": round((opened_cpu_s - arrived_cpu_s) / _WAITING_S, 3),
        "last_phone_had_the_poll_s": round(max(m.saw_poll_at for m in members) - opened_at, 1),
        "last_receipt_s": round(time.perf_counter() - opened_at, 1),
        "voting_cpu_s": round(server.cpu_s() - opened_cpu_s, 1),
        "receipt_p99_ms": round(1000 * waits_s[98]),
        "server_peak_mib": server.peak_mib(),
    }


def measure(folder: Path, phones: int) -> dict[str, float]:
    with (
        Registrar.create(folder / "registrar") as registrar,
        KnownMeeting(folder / "meeting", 5, 3, registrar_key=registrar.public_key) as meeting,
    ):
        (folder / "members.csv").write_text("\n".join(["number", *map(str, range(phones))]))
        registrar.issue(meeting.panel_file, folder / "members.csv", "http://localhost/")
        take_roll_file(meeting, registrar.write_roll())
        poll = meeting.put(motion_manifest("That we adjourn."))
        letters = read_mailing(registrar.folder / LETTERS_NAME)
        members = [_member(poll, letter["voting_code"]) for letter in letters]
        server = ServerProcess(meeting.folder)
        server.start()
        try:
            figures = asyncio.run(_hold(poll, members, server))
        finally:
            server.kill()
        if poll.store.box.count(BallotState.CAST) != phones:
            raise AssertionError("the box does not hold one ballot for each phone")
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phones", type=int, nargs="+", default=[200, 3_000])
    parser.add_argument("--out", type=Path, default=Path("build/bench/hall.json"))
    arguments = parser.parse_args()
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    # Every phone's connections are in this process.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    halls = []
    for phones in arguments.phones:
        with tempfile.TemporaryDirectory(dir=arguments.out.parent) as name:
            halls.append(measure(Path(name).absolute(), phones))
        print(json.dumps(halls[-1]), flush=True)
    arguments.out.write_text(json.dumps({"ratios": {}, "halls": halls}, indent=2) + "\n")


if __name__ == "__main__":
    main()
