import pytest
from helpers.elections import referendum

from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.states import PHASES, KeyEvent, PollEvent
from ballotmesh.support.errors import OutOfTurnError

ALLOWED = {
    "setup": {KeyEvent.DRAW_UP: "ceremony"},
    "ceremony": {
        KeyEvent.DRAW_UP: "ceremony",
        KeyEvent.VOID: "void",
        KeyEvent.ACCEPT: "ready",
        KeyEvent.GIVE_UP: "failed",
    },
    "void": {KeyEvent.DRAW_UP: "ceremony", KeyEvent.GIVE_UP: "failed"},
    "ready": {PollEvent.OPEN: "voting", PollEvent.ABANDON: "abandoned"},
    "voting": {PollEvent.OPEN: "voting", PollEvent.CLOSE: "closed", PollEvent.ABANDON: "abandoned"},
    "closed": {
        PollEvent.CLOSE: "closed",
        PollEvent.COUNT: "counted",
        PollEvent.ABANDON: "abandoned",
    },
    "counted": {},
    "failed": {},
    "abandoned": {},
}


@pytest.mark.parametrize(("states", "phase"), PHASES.items(), ids=PHASES.values())
def test_only_the_allowed_events_change_an_election(tmp_path, states, phase):
    with Election.create(tmp_path, referendum()) as election:
        for event in (*KeyEvent, *PollEvent):
            election.store.poll.set_states(*states)
            if event in ALLOWED[phase]:
                election.advance(event)
            else:
                with pytest.raises(OutOfTurnError, match=f"cannot {event}: "):
                    election.advance(event)
            assert election.phase == ALLOWED[phase].get(event, phase)
