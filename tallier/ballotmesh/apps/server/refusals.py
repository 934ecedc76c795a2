"""Every refusal, as JSON with a reason for programs and a message for the voter."""

from collections.abc import Mapping
from http import HTTPStatus

from starlette.responses import JSONResponse

from ballotmesh.apps.server.description import describe_message, describe_receipt
from ballotmesh.protocol.watching import NOT_NAMED
from ballotmesh.roles.officer.polling.remote import Reason, RefusedError
from ballotmesh.support.errors import InputError
from ballotmesh.support.language import N_

_STATUSES = {
    Reason.NOT_OPEN: HTTPStatus.FORBIDDEN,
    Reason.CLOSED: HTTPStatus.FORBIDDEN,
    Reason.WITHDRAWN_POLL: HTTPStatus.FORBIDDEN,
    Reason.UNKNOWN_CREDENTIAL: HTTPStatus.FORBIDDEN,
    Reason.WITHDRAWN_CREDENTIAL: HTTPStatus.FORBIDDEN,
    Reason.WRONG_SIGNATURE: HTTPStatus.FORBIDDEN,
    Reason.VOTED_IN_BOOTH: HTTPStatus.CONFLICT,
    Reason.NO_BALLOT: HTTPStatus.FORBIDDEN,
    Reason.GIVEN_TO_PROXY: HTTPStatus.CONFLICT,
    Reason.VOTED_ON_PAPER: HTTPStatus.CONFLICT,
    Reason.WRONG_COUNTER: HTTPStatus.CONFLICT,
    Reason.TOO_MANY_BALLOTS: HTTPStatus.CONFLICT,
    Reason.INVALID_BALLOT: HTTPStatus.UNPROCESSABLE_ENTITY,
    Reason.NO_SUCH_BALLOT: HTTPStatus.NOT_FOUND,
}
# Rather than read the rest of the body.
HANG_UP = {"Connection": "close"}


class HttpRefusalError(Exception):
    """For what is wrong with a request before the ballot box is asked."""

    def __init__(
        self,
        status: int,
        reason: str,
        message: str | Mapping[str, object],
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(reason)
        said = {"message": message} if isinstance(message, str) else message
        self.response = JSONResponse({"reason": reason, **said}, status, headers)


def refused(error: RefusedError) -> HttpRefusalError:
    more = {"standing": describe_receipt(error.standing)} if error.standing else {}
    said = describe_message(error.sentences, error.values)
    return HttpRefusalError(_STATUSES[error.reason], error.reason, said | more)


def _with_values(sentence: str, **values: object) -> dict[str, object]:
    return describe_message([sentence], values)


def malformed(cause: object) -> HttpRefusalError:
    message = _with_values(N_("The request cannot be read: %(cause)s."), cause=str(cause))
    return HttpRefusalError(HTTPStatus.BAD_REQUEST, "malformed", message)


def unsigned(by: str) -> HttpRefusalError:
    message = f"The request is not signed by {by}."
    return HttpRefusalError(HTTPStatus.FORBIDDEN, Reason.WRONG_SIGNATURE, message, HANG_UP)


def no_such_poll() -> HttpRefusalError:
    message = N_("No poll of that number has opened.")
    return HttpRefusalError(HTTPStatus.NOT_FOUND, "no-such-poll", message)


def not_logged() -> HttpRefusalError:
    message = "No cast ballot has that tracking code."
    return HttpRefusalError(HTTPStatus.NOT_FOUND, Reason.NO_SUCH_BALLOT, message)


def not_named() -> HttpRefusalError:
    message = "The request is not freshly signed by a watcher whom the officer has named."
    return HttpRefusalError(HTTPStatus.FORBIDDEN, NOT_NAMED, message)


def refused_roll(error: InputError) -> HttpRefusalError:
    return HttpRefusalError(HTTPStatus.UNPROCESSABLE_ENTITY, "refused-roll", str(error))


def too_large(most_bytes: int) -> HttpRefusalError:
    message = f"The request is larger than the limit of {most_bytes:,} bytes."
    status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    return HttpRefusalError(status, "too-large", message, HANG_UP)


def too_slow() -> HttpRefusalError:
    message = N_("The request took too long to arrive.")
    return HttpRefusalError(HTTPStatus.REQUEST_TIMEOUT, "too-slow", message, HANG_UP)


def too_often(wait_s: int) -> HttpRefusalError:
    message = _with_values(
        N_("There have been too many requests. Try again in %(seconds)s s."), seconds=wait_s
    )
    headers = {"Retry-After": str(wait_s)}
    return HttpRefusalError(HTTPStatus.TOO_MANY_REQUESTS, "too-often", message, headers)


def unavailable() -> HttpRefusalError:
    message = N_("The ballot box cannot answer just now. Try again in a moment.")
    headers = {"Retry-After": "5"}
    return HttpRefusalError(HTTPStatus.SERVICE_UNAVAILABLE, "unavailable", message, headers)
