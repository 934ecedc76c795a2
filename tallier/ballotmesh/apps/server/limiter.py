"""How often requests may come: token buckets of bounded memory, and turns for waiting phones."""

import ipaddress
import math
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

from ballotmesh.apps.server import refusals

_MOST_BUCKETS = 100_000
# One subscriber has at least this much of IPv6.
_SUBSCRIBER_PREFIX_BITS = 64
# For all of a meeting's waiting phones together, and the least and most that one of them waits.
TURNS_EACH_S = 200
SOONEST_TURN_S = 2
LATEST_TURN_S = 20


class Limiter:
    """Each key may use a minute's allowance at once. It is for one thread."""

    def __init__(self, each_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._each_s, self._clock = each_minute, each_minute / 60, clock
        # Tokens, and when they were counted. The least recently used comes first.
        self._buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def wait_s(self, key: Hashable) -> int:
        """Zero if there was a token, which is now spent."""
        now = self._clock()
        tokens, then = self._buckets.pop(key, (self._most, now))
        tokens = min(self._most, tokens + (now - then) * self._each_s)
        self._buckets[key] = (tokens - 1 if tokens >= 1 else tokens), now
        if len(self._buckets) > _MOST_BUCKETS:
            self._buckets.popitem(last=False)
        return 0 if tokens >= 1 else math.ceil((1 - tokens) / self._each_s)

    def spend(self, key: Hashable) -> None:
        if wait_s := self.wait_s(key):
            raise refusals.too_often(wait_s)


class Pacer:
    """Gives each phone the next free turn, so that a crowd waits longer and costs no more."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._last_turn = -math.inf

    def wait_s(self) -> float:
        now = self._clock()
        wait_s = min(max(self._last_turn + 1 / TURNS_EACH_S - now, SOONEST_TURN_S), LATEST_TURN_S)
        self._last_turn = now + wait_s
        return round(wait_s, 3)


def subscriber_of(host: str) -> Hashable:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host
    if isinstance(address, ipaddress.IPv6Address):
        return address.ipv4_mapped or address.packed[: _SUBSCRIBER_PREFIX_BITS // 8]
    return address
