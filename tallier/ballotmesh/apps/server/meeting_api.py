"""What a meeting's phones and its registrar may ask.

A whole hall has one address, so nothing here is limited by address. What is the same for everyone
is answered from memory, and all else counts against the key that signed it.
"""

import hashlib
from dataclasses import dataclass
from functools import partial

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from ballotmesh.apps.server import refusals
from ballotmesh.apps.server.app import ApiRoute
from ballotmesh.apps.server.ballots import BallotIntake, BallotQuestion
from ballotmesh.apps.server.batcher import BallotBatcher
from ballotmesh.apps.server.description import (
    describe_entitlement,
    describe_panel,
    describe_receipt,
    describe_refusal,
)
from ballotmesh.apps.server.limiter import Limiter, Pacer
from ballotmesh.apps.server.log_api import LogApi
from ballotmesh.apps.server.polls import Polls, ServedPoll
from ballotmesh.apps.server.reading import (
    SIGNED_TIMEOUT_S,
    Room,
    read_body,
    read_question,
    stated_size,
)
from ballotmesh.protocol import Terms
from ballotmesh.protocol.roll.exchange import HEADER, MOST_BODY_BYTES, signed_body_digest
from ballotmesh.protocol.wire import signature_holds
from ballotmesh.roles.officer.meeting import Meeting
from ballotmesh.roles.officer.polling.entitlements import member_of
from ballotmesh.roles.officer.polling.roll_exchange import exchange
from ballotmesh.support.documents import to_base64
from ballotmesh.support.errors import BallotmeshError, InputError
from ballotmesh.support.hashing import DIGEST_BYTES, tagged_hash

_STEP = "serve the voting page"
# For each member, about each poll and about the roll.
_QUESTIONS_EACH_MINUTE = 60
_CHECKS_EACH_MINUTE = 12
_REGISTRAR_EACH_MINUTE = 600
# A phone that waits longer gives up its connection meanwhile.
_KEEP_CONNECTION_S = 3
_POLL_DIGITS = 9


@dataclass(frozen=True)
class MemberQuestion:
    """Signed, since the first poll's record makes every credential public."""

    credential: bytes
    signature: bytes


def member_digest(panel_digest: bytes, credential: bytes) -> bytes:
    return tagged_hash("member", panel_digest, credential)


class MeetingApi:
    def __init__(self, meeting: Meeting, batcher: BallotBatcher) -> None:
        self._panel = meeting.require_panel(_STEP)
        if not self.terms.registrar_key:
            raise BallotmeshError(f"cannot {_STEP}: the panel names no registrar to make a roll")
        self._meeting, self._batcher = meeting, batcher
        self._polls, self._intake = Polls(meeting), BallotIntake(batcher)
        self._pacer, self._registrar_room = Pacer(), Room()
        self._questions = Limiter(_QUESTIONS_EACH_MINUTE)
        self._checks = Limiter(_CHECKS_EACH_MINUTE)
        self._exchanges = Limiter(_REGISTRAR_EACH_MINUTE)
        self._description = self._describe()
        self.routes = [
            ApiRoute("GET", "agenda", self._agenda),
            ApiRoute("GET", "election", self._election),
            ApiRoute("POST", "member", self._member),
            ApiRoute("GET", "polls/{poll}", self._poll),
            ApiRoute("POST", "polls/{poll}/voter", self._voter),
            ApiRoute("POST", "polls/{poll}/ballot", self._ballot),
            ApiRoute("POST", "polls/{poll}/check", self._check),
            ApiRoute("POST", "registrar", self._registrar),
            *LogApi(meeting, batcher, lambda number: self._polls.get(number).box).routes,
        ]

    @property
    def terms(self) -> Terms:
        return self._panel.terms

    def start(self) -> None:
        """A repeated ballot must get no receipt for a commit that a killed server never synced."""
        self._meeting.store.sync()

    def keep_hours(self) -> None:
        self._polls.keep_hours()
        # Until it has a roll or a poll, the officer may draw the panel up anew.
        if (panel := self._meeting.panel) and panel.digest != self._panel.digest:
            self._panel = panel
            self._description = self._describe()

    def _describe(self) -> bytes:
        languages = self._meeting.agenda.languages()
        return bytes(JSONResponse(describe_panel(self._panel) | {"languages": languages}).body)

    async def _election(self, _request: Request) -> Response:
        return Response(self._description, media_type="application/json")

    async def _agenda(self, request: Request) -> Response:
        (polls, roll, version), again_s = self._polls.listing(), self._pacer.wait_s()
        answer = {"version": version, "again_s": again_s}
        if request.query_params.get("since") != version:
            return JSONResponse(answer | {"polls": polls, "roll": roll})
        return JSONResponse(
            answer, headers=refusals.HANG_UP if again_s > _KEEP_CONNECTION_S else {}
        )

    async def _member(self, request: Request) -> Response:
        member = member_of(self._meeting.roll, await self._signer_of(request, None))
        return JSONResponse(
            {
                "group": member.group,
                "weight": member.weight,
                "is_given": member.is_given,
                "proxies": member.proxies,
            }
        )

    async def _poll(self, request: Request) -> Response:
        return Response(self._poll_of(request).description, media_type="application/json")

    async def _voter(self, request: Request) -> Response:
        """In every state of the poll, so that receipts stay at hand."""
        poll = self._poll_of(request)
        box, key = poll.box, await self._signer_of(request, poll.box.election.number)
        return JSONResponse(
            {
                "ballots": list(map(describe_entitlement, box.entitlements(key))),
                "shut": describe_refusal(box.why_shut(box.clock())),
                "closes_at": box.hours.closes_at,
                "results": poll.results,
                "time": int(box.clock()),
            }
        )

    async def _ballot(self, request: Request) -> Response:
        return await self._intake.take(self._poll_of(request).box, request)

    async def _check(self, request: Request) -> Response:
        box = self._poll_of(request).box
        code = (await read_question(request, BallotQuestion)).ballot_code
        self._checks.spend(code[:DIGEST_BYTES])
        data, receipt = box.recent_ballot(code)
        return JSONResponse(
            {
                "ballot": to_base64(data),
                "style": box.election.scheme.read(data).style_id,
                "receipt": describe_receipt(receipt),
            }
        )

    async def _registrar(self, request: Request) -> Response:
        """The signature is a header, so that a stranger is refused before the body is read."""
        size_bytes, panel = stated_size(request, MOST_BODY_BYTES), self._panel
        header = request.headers.get(HEADER, "")
        if not (digest := signed_body_digest(header, panel.terms.registrar_key, panel.digest)):
            raise refusals.unsigned("this meeting's registrar")
        self._exchanges.spend(None)
        with self._registrar_room.reserved(size_bytes):
            body = await read_body(request, size_bytes, SIGNED_TIMEOUT_S)
            if hashlib.sha256(body).digest() != digest:
                raise refusals.unsigned("this meeting's registrar")
            try:
                answer = await self._batcher.write(partial(exchange, self._meeting, body))
            except InputError as error:
                raise refusals.refused_roll(error) from None
        return Response(answer, media_type="application/json")

    def _poll_of(self, request: Request) -> ServedPoll:
        digits: str = request.path_params["poll"]
        if not (digits.isascii() and digits.isdecimal() and len(digits) <= _POLL_DIGITS):
            raise refusals.no_such_poll()
        return self._polls.get(int(digits))

    async def _signer_of(self, request: Request, poll: int | None) -> bytes:
        question = await read_question(request, MemberQuestion)
        key = question.credential
        if not signature_holds(question.signature, key, member_digest(self._panel.digest, key)):
            raise refusals.unsigned("that code")
        # Only after the signature, or a stranger could spend a member's allowance.
        self._questions.spend((key, poll))
        return key
