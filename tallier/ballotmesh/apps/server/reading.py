"""Reads a request's body, within limits of size, time and memory."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from starlette.requests import Request

from ballotmesh.apps.server import refusals
from ballotmesh.support.documents import from_line
from ballotmesh.support.errors import InputError
from ballotmesh.support.limits import KIB, MIB

_QUESTION_BYTES = KIB
_QUESTION_TIMEOUT_S = 20
# For a body whose sender has signed for it.
SIGNED_TIMEOUT_S = 300
# The bodies that are arriving, or waiting to be checked, take no more memory than this.
_MOST_BYTES_IN_FLIGHT = 512 * MIB

_Question = TypeVar("_Question")


class Room:
    """For the event loop's thread."""

    def __init__(self) -> None:
        self._bytes_in_flight = 0

    @contextmanager
    def reserved(self, size_bytes: int) -> Iterator[None]:
        if self._bytes_in_flight and self._bytes_in_flight + size_bytes > _MOST_BYTES_IN_FLIGHT:
            raise refusals.unavailable()
        self._bytes_in_flight += size_bytes
        try:
            yield
        finally:
            self._bytes_in_flight -= size_bytes


async def read_question(request: Request, kind: type[_Question]) -> _Question:
    """It is in a body, since a reverse proxy would log it in an address."""
    body = await read_body(request, stated_size(request, _QUESTION_BYTES), _QUESTION_TIMEOUT_S)
    try:
        return from_line(body, kind)
    except InputError as error:
        raise refusals.malformed(error) from None


def stated_size(request: Request, most_bytes: int) -> int:
    """A body in chunks may be of any size up to the limit."""
    # The HTTP parser has refused a length that is not a number.
    size_bytes = int(request.headers.get("Content-Length", most_bytes))
    if size_bytes > most_bytes:
        raise refusals.too_large(most_bytes)
    return size_bytes


async def read_body(request: Request, most_bytes: int, timeout_s: float) -> bytes:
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
