"""The life of a poll's key, and of the poll. `make manual` draws the tables in docs/states.md."""

from enum import StrEnum


class KeyState(StrEnum):
    NO_CHARTER = "no charter"
    CEREMONY = "ceremony"
    VOID = "void"
    LIVE = "live"
    FAILED = "failed"


class KeyEvent(StrEnum):
    """Each completes the sentence "cannot ...", as a PollEvent does."""

    DRAW_UP = "draw up a charter"
    VOID = "end the ceremony with a complaint"
    ACCEPT = "end the ceremony with a key"
    GIVE_UP = "give up the number"


KEY_TRANSITIONS = {
    (KeyState.NO_CHARTER, KeyEvent.DRAW_UP): KeyState.CEREMONY,
    (KeyState.CEREMONY, KeyEvent.DRAW_UP): KeyState.CEREMONY,
    (KeyState.CEREMONY, KeyEvent.VOID): KeyState.VOID,
    (KeyState.CEREMONY, KeyEvent.ACCEPT): KeyState.LIVE,
    (KeyState.CEREMONY, KeyEvent.GIVE_UP): KeyState.FAILED,
    (KeyState.VOID, KeyEvent.DRAW_UP): KeyState.CEREMONY,
    (KeyState.VOID, KeyEvent.GIVE_UP): KeyState.FAILED,
}


class PollState(StrEnum):
    NOT_OPEN = "not open"
    OPEN = "open"
    CLOSED = "closed"
    COUNTED = "counted"
    ABANDONED = "abandoned"


class PollEvent(StrEnum):
    OPEN = "open the poll"
    CLOSE = "close the poll"
    COUNT = "count"
    ABANDON = "abandon the poll"


POLL_TRANSITIONS = {
    (PollState.NOT_OPEN, PollEvent.OPEN): PollState.OPEN,
    (PollState.OPEN, PollEvent.OPEN): PollState.OPEN,
    (PollState.OPEN, PollEvent.CLOSE): PollState.CLOSED,
    (PollState.CLOSED, PollEvent.CLOSE): PollState.CLOSED,
    (PollState.CLOSED, PollEvent.COUNT): PollState.COUNTED,
    (PollState.NOT_OPEN, PollEvent.ABANDON): PollState.ABANDONED,
    (PollState.OPEN, PollEvent.ABANDON): PollState.ABANDONED,
    (PollState.CLOSED, PollEvent.ABANDON): PollState.ABANDONED,
}


def states_after(
    key: KeyState, poll: PollState, event: KeyEvent | PollEvent
) -> tuple[KeyState, PollState] | None:
    """None if the event is not allowed. Nothing happens to a poll until its key is live."""
    if isinstance(event, KeyEvent):
        next_key = KEY_TRANSITIONS.get((key, event))
        return (next_key, poll) if next_key else None
    next_poll = POLL_TRANSITIONS.get((poll, event))
    return (key, next_poll) if next_poll and key is KeyState.LIVE else None


class Phase(StrEnum):
    """Both states in one word, for the views and the JSON."""

    SETUP = "setup"
    CEREMONY = "ceremony"
    VOID = "void"
    READY = "ready"
    VOTING = "voting"
    CLOSED = "closed"
    COUNTED = "counted"
    # Only a meeting's polls come to these. A failed one never had a key.
    FAILED = "failed"
    ABANDONED = "abandoned"


GIVEN_UP = (Phase.FAILED, Phase.ABANDONED)
PHASES = {
    (KeyState.NO_CHARTER, PollState.NOT_OPEN): Phase.SETUP,
    (KeyState.CEREMONY, PollState.NOT_OPEN): Phase.CEREMONY,
    (KeyState.VOID, PollState.NOT_OPEN): Phase.VOID,
    (KeyState.LIVE, PollState.NOT_OPEN): Phase.READY,
    (KeyState.LIVE, PollState.OPEN): Phase.VOTING,
    (KeyState.LIVE, PollState.CLOSED): Phase.CLOSED,
    (KeyState.LIVE, PollState.COUNTED): Phase.COUNTED,
    (KeyState.FAILED, PollState.NOT_OPEN): Phase.FAILED,
    (KeyState.LIVE, PollState.ABANDONED): Phase.ABANDONED,
}


def phase_of(key: str, poll: str) -> Phase:
    """From the states as they are stored."""
    return PHASES[KeyState(key), PollState(poll)]
