"""An attending registrar's watch: she closes a poll only on the ballots that she saw cast.

The holders' audit holds a box to its closing point, so this protects holders who have no copy.
"""

import math
import time
from collections.abc import Callable

from ballotmesh.protocol.roll.exchange import ClosingRequest
from ballotmesh.roles.page_client import UnreachableError
from ballotmesh.roles.watcher.watching import ROUND_EVERY_S, Watcher
from ballotmesh.support.errors import BallotmeshError


class ClosingWatch:
    """No fault of the log's stops the roll from being sent."""

    def __init__(self, watcher: Watcher, notify: Callable[[str], None]) -> None:
        self._watcher, self._notify = watcher, notify
        self._looked_at = -math.inf
        self._said: set[str] = set()

    def keep_up(self) -> None:
        if time.monotonic() - self._looked_at >= ROUND_EVERY_S:
            self._look()

    def agrees(self, request: ClosingRequest) -> bool:
        copy, poll = self._watcher.folder.copy, request.poll
        is_whole = self._look()
        if copy.saw_abandonment(poll):
            self._say(
                f"Poll {poll} is NOT closed: this computer saw it abandoned, so it must not be "
                "counted. Have the officer abandon it again, and tell the holders."
            )
            return False
        if is_whole and copy.claims_digest(poll) == request.claims_digest:
            return True
        why = (
            "the officer's remote ballots are not those that this computer saw cast. If she has "
            f"restored a backup, give her {copy.path} for `ballotmesh refill`"
            if is_whole
            else "this computer cannot copy its log"
        )
        self._say(
            f"Poll {poll} is NOT closed: {why}. To close it all the same, give the holders that "
            f"copy for --heads, and run `ballotmesh registrar close --poll {poll}`."
        )
        return False

    def _look(self) -> bool:
        """A fault in the log of a poll that has ended must not hold up the others."""
        is_whole = self._copy(with_ended=True) or self._copy(with_ended=False)
        self._looked_at = time.monotonic()
        return is_whole

    def _copy(self, *, with_ended: bool) -> bool:
        try:
            self._watcher.catch_up(with_ended=with_ended)
        except UnreachableError:
            raise
        except BallotmeshError as error:
            self._say(f"ALARM: {error}")
            return False
        return True

    def _say(self, news: str) -> None:
        if news not in self._said:
            self._said.add(news)
            self._notify(news)
