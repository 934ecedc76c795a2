"""What a lone election's page and its watchers may ask."""

from dataclasses import dataclass
from functools import cache

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from ballotmesh.apps.server import refusals
from ballotmesh.apps.server.app import ApiRoute
from ballotmesh.apps.server.ballots import BallotIntake, BallotQuestion
from ballotmesh.apps.server.batcher import BallotBatcher
from ballotmesh.apps.server.description import describe_election, describe_receipt
from ballotmesh.apps.server.limiter import Limiter, subscriber_of
from ballotmesh.apps.server.log_api import LogApi
from ballotmesh.apps.server.papers import describe_paper, describe_titles
from ballotmesh.apps.server.reading import read_question
from ballotmesh.apps.server.return_codes import ReturnCodes
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.polling.remote import Hours, RemoteBox
from ballotmesh.support.documents import to_base64


@dataclass(frozen=True)
class _VoterQuestion:
    credential: bytes


class LoneApi:
    def __init__(
        self, election: Election, batcher: BallotBatcher, hours: Hours, requests_each_minute: int
    ) -> None:
        self.box, self.terms = RemoteBox(election), election.charter.terms
        self._codes = ReturnCodes(election) if self.terms.return_codes else None
        self._hours, self._intake = hours, BallotIntake(batcher, self._codes)
        manifest = election.manifest
        self._description = describe_election(self.box) | {"titles": describe_titles(manifest)}
        self._paper = cache(lambda name: describe_paper(manifest.styles[name]))
        self._scheme = election.scheme
        self._subscribers = Limiter(requests_each_minute)
        self.keep_hours = self.box.keep_hours
        self.routes = [
            ApiRoute("GET", "election", self._election),
            ApiRoute("POST", "voter", self._voter),
            ApiRoute("POST", "ballot", self._ballot),
            ApiRoute("POST", "check", self._check),
            *LogApi(election, batcher, self._poll, self._charge).routes,
        ]

    def start(self) -> None:
        self.box.set_hours(self._hours)

    async def _election(self, request: Request) -> Response:
        self._charge(request)
        return JSONResponse(self._description | self.box.hours._asdict())

    async def _voter(self, request: Request) -> Response:
        self._charge(request)
        key, now = (await read_question(request, _VoterQuestion)).credential, self.box.clock()
        self.box.require_open(key, now)
        own = self.box.entitlements(key)[0]
        if own.refusal:
            raise own.refusal
        assert own.style is not None
        return JSONResponse(
            {
                "style": self._paper(own.style.id),
                "cast": own.cast,
                "standing": describe_receipt(own.standing) if own.standing else None,
                "time": int(now),
                **({"grant": own.grant} if own.grant else {}),
                **({"return_codes": self._codes.describe_next(key, own)} if self._codes else {}),
            }
        )

    async def _ballot(self, request: Request) -> Response:
        self._charge(request)
        return await self._intake.take(self.box, request)

    async def _check(self, request: Request) -> Response:
        self._charge(request)
        code = (await read_question(request, BallotQuestion)).ballot_code
        data, receipt = self.box.recent_ballot(code)
        return JSONResponse(
            {
                "ballot": to_base64(data),
                "style": self._paper(self._scheme.read(data).style_id),
                "receipt": describe_receipt(receipt),
            }
        )

    def _poll(self, number: int) -> RemoteBox:
        if number != self.box.election.number:
            raise refusals.no_such_poll()
        return self.box

    def _charge(self, request: Request) -> None:
        self._subscribers.spend(subscriber_of(request.client.host if request.client else ""))
