"""Fetches with the headers of Chrome on a phone, and unpacks what a proxy has compressed."""

import zlib
from collections.abc import Callable
from pathlib import PurePosixPath

import brotli
import zstandard

from ballotmesh.roles.page_client import Answer, PageClient

_CHROME = {
    "Connection": "keep-alive",
    "User-Agent": (
        "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
        "Chrome/156.0.0.0 Mobile Safari/537.36"
    ),
    "Accept-Encoding": "gzip, deflate, br, zstd",
}
_HINTS = {
    "sec-ch-ua": '"Not:A-Brand";v="8", "Chromium";v="156"',
    "sec-ch-ua-mobile": "?1",
    "sec-ch-ua-platform": '"Android"',
}
_NAVIGATION = {
    "Upgrade-Insecure-Requests": "1",
    "Accept": (
        "text/html,application/xhtml+xml,application/xml;q=0.9,image/jxl,image/avif,image/webp,"
        "image/apng,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7"
    ),
    "Sec-Fetch-Site": "none",
    "Sec-Fetch-Mode": "navigate",
    "Sec-Fetch-User": "?1",
    "Sec-Fetch-Dest": "document",
}
_WORKER = "worker.js"


class EncodingError(Exception):
    """The body is not packed as its header says, or has more behind its end."""


def fetch(
    client: PageClient, language: str, route: str, most_bytes: int, body: bytes | None = None
) -> Answer:
    """With its body unpacked, and cut somewhere past `most_bytes`."""
    headers = _headers(client.origin, route, body) | {"Accept-Language": language}
    # Packing makes a short file longer.
    answer = client.ask(route, body, headers, 2 * most_bytes + 1024)
    encoding = ",".join(answer.headers.get_all("Content-Encoding", ["identity"])).strip().lower()
    try:
        return answer._replace(body=_UNPACKERS[encoding](answer.body, most_bytes + 1))
    except (KeyError, zlib.error, brotli.error, zstandard.ZstdError):
        raise EncodingError from None


def _headers(origin: str, route: str, body: bytes | None) -> dict[str, str]:
    if not route:
        return _CHROME | _HINTS | _NAVIGATION
    if route == _WORKER:
        return _CHROME | _from_page("same-origin", "worker")
    suffix = PurePosixPath(route).suffix
    if suffix == ".css":
        return _CHROME | _HINTS | _from_page("no-cors", "style", "text/css,*/*;q=0.1")
    asked = _CHROME | _HINTS | _from_page("cors", "script" if suffix else "empty")
    return asked | {"Origin": origin} if suffix or body else asked


def _from_page(mode: str, destination: str, accept: str = "*/*") -> dict[str, str]:
    return {
        "Accept": accept,
        "Sec-Fetch-Site": "same-origin",
        "Sec-Fetch-Mode": mode,
        "Sec-Fetch-Dest": destination,
    }


def _inflate(data: bytes, most_bytes: int) -> bytes:
    """With a gzip or a zlib header."""
    stream = zlib.decompressobj(32 + zlib.MAX_WBITS)
    unpacked = stream.decompress(data, most_bytes)
    if stream.unused_data:
        raise EncodingError
    return unpacked


def _unbrotli(data: bytes, most_bytes: int) -> bytes:
    return bytes(brotli.Decompressor().process(data, output_buffer_limit=most_bytes))


def _unzstd(data: bytes, most_bytes: int) -> bytes:
    return (
        zstandard.ZstdDecompressor().stream_reader(data, read_across_frames=True).read(most_bytes)
    )


_UNPACKERS: dict[str, Callable[[bytes, int], bytes]] = {
    "identity": lambda data, _: data,
    "gzip": _inflate,
    "deflate": _inflate,
    "br": _unbrotli,
    "zstd": _unzstd,
}
