"""What makes a watcher stop: the officer's own signature on something that cannot be right."""

from pathlib import Path

from ballotmesh.protocol.log import Entry, Head, Kind
from ballotmesh.support.errors import BallotmeshError

_KEEP = "This copy is whole. Keep it, and give it to the holders before they approve the count."


class AlarmError(BallotmeshError):
    """Asking again will not mend it."""


def forked(log: str, position: int, proof: Path | None) -> AlarmError:
    evidence = f" `ballotmesh fork {proof}` proves that to anyone." if proof else ""
    return AlarmError(
        f"{log} has forked: the officer has signed two different logs, which part at entry "
        f"{position:,} or before.{evidence}\n{_KEEP}"
    )


def shrunk(log: str, served: Head, kept: Head) -> AlarmError:
    # A restore adds no break to a closed log. Two heads are enough to tell this case.
    if kept.is_at(served.point.after(Entry(Kind.ABANDONMENT))):
        return AlarmError(
            f"{log} has shrunk: it lacks the abandonment that the officer signed, as after a "
            f"restore. Have her abandon the poll again, and then go on watching.\n{_KEEP}"
        )
    what = (
        f"it has {served.position:,} entries, and the officer signed for {kept.position:,} before"
        if served.era == kept.era
        else "it is from before a restore that the officer has signed since"
    )
    return AlarmError(
        f"{log} has shrunk: {what}. Have the officer stop the server at once. It may be serving "
        f"an old copy of her folder, which `ballotmesh refill` mends from this one.\n{_KEEP}"
    )


def invalid(log: str, position: int, cause: str) -> AlarmError:
    return AlarmError(
        f"{log} has a false entry, which the officer signed for, at {position:,}: {cause}.\n{_KEEP}"
    )


def replaced_poll(poll: int) -> AlarmError:
    return AlarmError(f"the server has another poll {poll} than before, with another key.\n{_KEEP}")
