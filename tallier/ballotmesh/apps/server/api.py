"""The four things that the page may ask. None of them changes the election but by a ballot."""

import asyncio
import base64
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import make_dataclass

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from ballotmesh.apps.server import refusals
from ballotmesh.apps.server.batcher import BallotBatcher
from ballotmesh.apps.server.description import describe_election, describe_receipt, describe_style
from ballotmesh.apps.server.limiter import Limiter
from ballotmesh.protocol.roll.claims import Claim, Receipt
from ballotmesh.roles.officer.polling.remote import RefusedError, RemoteBox, Submission
from ballotmesh.support.documents import from_line, to_base64
from ballotmesh.support.errors import InputError
from ballotmesh.support.limits import KIB, MIB

CLAIM_HEADER = "Ballotmesh-Claim"
NONCE_HEADER = "Ballotmesh-Nonce"
_SMALL_BYTES = KIB
_SMALL_TIMEOUT_S = 20
_BALLOT_TIMEOUT_S = 300
# The ballots that are arriving, or waiting to be checked, take no more memory than this.
_MOST_BYTES_IN_FLIGHT = 512 * MIB
_BALLOTS_EACH_MINUTE = 12
_QUESTIONS = {name: make_dataclass(name, [(name, bytes)]) for name in ("credential", "ballot_code")}


class Api:
    def __init__(self, box: RemoteBox, batcher: BallotBatcher) -> None:
        self._box, self._batcher = box, batcher
        self._election = describe_election(box)
        self._scheme = box.election.scheme
        self._voters = Limiter(_BALLOTS_EACH_MINUTE)
        self._bytes_in_flight = 0

    async def election(self, _request: Request) -> Response:
        return JSONResponse(self._election | self._box.hours._asdict())

    async def voter(self, request: Request) -> Response:
        key, now = await _asked_about(request, "credential"), self._box.clock()
        self._box.require_open(key, now)
        own = self._box.entitlements(key)[0]
        if own.refusal:
            raise own.refusal
        assert own.style is not None
        standing = own.standing
        return JSONResponse(
            {
                "style": describe_style(own.style),
                "cast": standing.counter if standing else 0,
                "standing": describe_receipt(standing) if standing else None,
                "time": int(now),
            }
        )

    async def ballot(self, request: Request) -> Response:
        """The claim is a header, so that a stranger is refused before the ballot is read."""
        size_bytes = _stated_size(request, self._scheme.max_ballot_bytes)
        claim, nonce = _claim_in(request)
        if receipt := self._admit(claim):
            return self._answer_with(receipt, claim)
        # Only after the signature, or a stranger could spend a voter's allowance.
        if wait_s := self._voters.wait_s(claim.credential):
            raise refusals.too_often(wait_s)
        with self._room_for(size_bytes):
            data = await _body(request, size_bytes, _BALLOT_TIMEOUT_S)
            submission = Submission(claim, data, nonce, self._box.clock())
            return self._answer_with(await self._batcher.take(submission), claim)

    async def check(self, request: Request) -> Response:
        data, receipt = self._box.recent_ballot(await _asked_about(request, "ballot_code"))
        style = self._scheme.manifest.styles[self._scheme.read(data).style_id]
        return JSONResponse(
            {
                "ballot": to_base64(data),
                "style": describe_style(style),
                "receipt": describe_receipt(receipt),
            }
        )

    def _admit(self, claim: Claim) -> Receipt | None:
        try:
            return self._box.admit(claim, self._box.clock())
        except RefusedError:
            # An earlier try, which came in time, may yet be stored.
            if self._batcher.holds(claim):
                raise refusals.unavailable() from None
            raise

    def _answer_with(self, receipt: Receipt, claim: Claim) -> Response:
        if superseded := self._box.why_superseded(claim):
            return JSONResponse(describe_receipt(receipt) | {"superseded": superseded})
        return Response(receipt.to_bytes(), media_type="application/json")

    @contextmanager
    def _room_for(self, size_bytes: int) -> Iterator[None]:
        if self._bytes_in_flight and self._bytes_in_flight + size_bytes > _MOST_BYTES_IN_FLIGHT:
            raise refusals.unavailable()
        self._bytes_in_flight += size_bytes
        try:
            yield
        finally:
            self._bytes_in_flight -= size_bytes


def _claim_in(request: Request) -> tuple[Claim, bytes]:
    if CLAIM_HEADER not in request.headers:
        raise refusals.malformed(f"it has no {CLAIM_HEADER} header")
    try:
        claim = Claim.from_line(request.headers[CLAIM_HEADER].encode())
        return claim, base64.b64decode(request.headers.get(NONCE_HEADER, ""), validate=True)
    except (InputError, ValueError) as error:
        raise refusals.malformed(error) from None


async def _asked_about(request: Request, name: str) -> bytes:
    """In a body, since a proxy would log it in an address."""
    body = await _body(request, _stated_size(request, _SMALL_BYTES), _SMALL_TIMEOUT_S)
    try:
        value: bytes = getattr(from_line(body, _QUESTIONS[name]), name)
    except InputError as error:
        raise refusals.malformed(error) from None
    return value


def _stated_size(request: Request, most_bytes: int) -> int:
    """A body in chunks may be of any size up to the limit."""
    # The HTTP parser has refused a length that is not a number.
    size_bytes = int(request.headers.get("Content-Length", most_bytes))
    if size_bytes > most_bytes:
        raise refusals.too_large(most_bytes)
    return size_bytes


async def _body(request: Request, most_bytes: int, timeout_s: float) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(timeout_s):
            async for chunk in request.stream():
                body += chunk
                if len(body) > most_bytes:
                    raise refusals.too_large(most_bytes)
    except TimeoutError:
        raise refusals.too_slow() from None
    return bytes(body)
