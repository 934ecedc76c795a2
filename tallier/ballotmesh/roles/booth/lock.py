"""The clerk's code. It keeps a voter from voting again, and lasts only while the booth runs."""

import hmac
import math
import time
from collections.abc import Callable

from ballotmesh.support.errors import BallotmeshError, InputError

SHORTEST_CODE = 6
_FREE_TRIES = 3
_PAUSE_S = 30


class ClerkLock:
    def __init__(self, code: str, clock: Callable[[], float] = time.monotonic) -> None:
        if len(code) < SHORTEST_CODE:
            raise InputError(f"The code needs at least {SHORTEST_CODE} characters.")
        self._code, self._clock = code.encode(), clock
        self._wrong_tries = 0
        self._paused_until = -math.inf

    def require(self, typed: str) -> None:
        """After a few wrong codes, each try must wait, so that guessing gets nowhere."""
        if (pause_s := self._paused_until - self._clock()) > 0:
            raise BallotmeshError(f"Too many wrong codes. Wait {math.ceil(pause_s)} seconds.")
        if not hmac.compare_digest(typed.encode(), self._code):
            self._wrong_tries += 1
            if self._wrong_tries >= _FREE_TRIES:
                self._paused_until = self._clock() + _PAUSE_S
            raise BallotmeshError("That is not the clerk's code.")
        self._wrong_tries = 0
