"""The routes, and what every request passes through on its way to one."""

import gzip
from collections.abc import Awaitable, Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ballotmesh.apps.server import refusals
from ballotmesh.apps.server.catalogue_module import ROUTE, catalogue_module, in_every_language
from ballotmesh.roles.officer.polling.remote import RefusedError
from ballotmesh.support.errors import BallotmeshError

PAGE_FOLDER = Path(__file__).with_name("page")
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; worker-src 'self'; connect-src 'self'; "
        "style-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

_Endpoint = Callable[[Request], Awaitable[Response]]


class ApiRoute(NamedTuple):
    method: str
    # Under /api/.
    path: str
    endpoint: _Endpoint


class PageFile(NamedTuple):
    # Under the page's address.
    route: str
    media_type: str
    content: bytes


def make_app(api: Iterable[ApiRoute], warn: Callable[[str], None]) -> ASGIApp:
    """`warn` tells the officer of trouble that only they can mend."""

    def guarded(endpoint: _Endpoint) -> _Endpoint:
        async def answer(request: Request) -> Response:
            try:
                return await endpoint(request)
            except refusals.HttpRefusalError as error:
                return error.response
            except RefusedError as error:
                return refusals.refused(error).response
            except ClientDisconnect:
                return refusals.malformed("it was cut short").response
            except BallotmeshError as error:
                warn(str(error))
                return refusals.unavailable().response

        return answer

    routes = [
        *(Route(f"/api/{path}", guarded(end), methods=[method]) for method, path, end in api),
        *map(_file_route, page_files()),
    ]
    return _with_headers(Starlette(routes=routes))


def page_files() -> Iterator[PageFile]:
    for path in sorted(PAGE_FOLDER.rglob("*")):
        if path.suffix in _MEDIA_TYPES:
            route = path.relative_to(PAGE_FOLDER).as_posix().removesuffix("index.html")
            content = path.read_bytes()
            if not route:
                content = in_every_language(content.decode()).encode()
            yield PageFile(route, _MEDIA_TYPES[path.suffix], content)
    yield PageFile(ROUTE, _MEDIA_TYPES[".js"], catalogue_module())


def _file_route(file: PageFile) -> Route:
    """It is read once, so that no request ever names a file on the disk."""
    packed = cache(lambda: gzip.compress(file.content, mtime=0))

    async def answer(request: Request) -> Response:
        if "gzip" in map(str.strip, request.headers.get("Accept-Encoding", "").split(",")):
            headers = {"Content-Encoding": "gzip"}
            return Response(packed(), headers=headers, media_type=file.media_type)
        return Response(file.content, media_type=file.media_type)

    return Route(f"/{file.route}", answer)


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(PAGE_HEADERS)
            await send(message)

        await app(scope, receive, send_with_headers)

    return answer
