"""The tallier must not bury a slow board in repeats. Host nodes answer, on a board's schedule."""

import time
from collections import Counter, defaultdict
from types import SimpleNamespace

import pytest
from helpers.elections import Trial, counts

from ballotmesh.model.manifest import Draft, DraftContest
from ballotmesh.protocol import Policy
from ballotmesh.protocol.wire import open_envelope
from ballotmesh.roles.officer.count.decrypting import run_count
from ballotmesh.roles.officer.key.ceremony import run_ceremony
from ballotmesh.roles.officer.key.chartering import propose
from ballotmesh.roles.officer.key.drill import run_drill
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.roles.officer.session import StalledError, WaitOptions

TIMED_MODULES = (
    "boards.mesh",
    "roles.officer.key.drill",
    "roles.officer.count.shares",
    "roles.officer.session",
)


class SlowLink:
    """Fetches each answer at once, and hands it over when its board would have finished it."""

    connected = True

    def __init__(self, link, guardians, costs_s):
        self._link, self._guardians, self._costs_s = link, guardians, costs_s
        self.now_s = time.monotonic()
        self.asked = Counter()
        self._busy_until_s = defaultdict(float)
        self._held = []

    def send(self, address, envelope, bulk=False):
        kind = open_envelope(envelope).kind
        self.asked[kind] += 1
        assert self._link.send(address, envelope, bulk=bulk)
        for _ in range(self._guardians if kind == "drill" else 1):
            self._hold(self._link.receive(120))
        return True

    def _hold(self, answer):
        kind = open_envelope(answer.data).kind
        start_s = max(self.now_s, self._busy_until_s[answer.address])
        self._busy_until_s[answer.address] = due_s = start_s + self._costs_s.get(kind, 0)
        self._held.append((due_s, answer))
        self._held.sort(key=lambda held: held[0])
        if kind == "approval":  # A status follows it.
            self._hold(self._link.receive(120))

    def unsettled(self, _address):
        return 0

    def receive(self, timeout_s):
        if self._held and self._held[0][0] <= self.now_s:
            return self._held.pop(0)[1]
        self.now_s += timeout_s
        return None

    def __exit__(self):
        self._link.__exit__()


@pytest.fixture
def slow_down(monkeypatch):
    def slow_down(trial, mesh, **costs_s):
        link = mesh.link = SlowLink(mesh.link, trial.boards.guardians, costs_s)
        clock = SimpleNamespace(monotonic=lambda: link.now_s)
        for module in TIMED_MODULES:
            monkeypatch.setattr(f"ballotmesh.{module}.time", clock)
        return link

    return slow_down


def test_answers_to_repeats_do_not_bring_more_repeats(tmp_path, slow_down):
    contest = DraftContest("Chair", [f"Candidate {number}" for number in range(12)])
    manifest = Draft("Village Hall", contests=[contest]).to_manifest()
    with Trial(tmp_path, 1, 1, manifest=manifest, fewest_ballots=1) as trial:
        trial.open().cast(0)
        request = trial.close_and_approve()
        with trial.mesh() as mesh:
            link = slow_down(trial, mesh, shares=7)
            assert counts(run_count(trial.election, mesh, WaitOptions()))[0] == 1
    # Two windows of three are repeated, while the tallier learns how long the board takes.
    assert link.asked["decrypt"] <= len(request.targets) + 6


def test_a_drill_is_not_repeated_while_its_proofs_come(tmp_path, slow_down):
    with Trial(tmp_path) as trial, trial.open().mesh() as mesh:
        link = slow_down(trial, mesh, drill_proof=4)
        assert run_drill(trial.election, mesh, WaitOptions()).sound == (1, 2, 3)
    assert link.asked["drill"] == 3


def test_a_board_that_waits_for_its_button_is_seldom_offered_the_charter(tmp_path, slow_down):
    with Trial(tmp_path, 1, 1, policy=Policy.BUTTON) as trial, trial.mesh() as mesh:
        propose(trial.election, trial.terms)
        link = slow_down(trial, mesh)
        with pytest.raises(StalledError, match="press its button"):
            run_ceremony(trial.election, mesh, WaitOptions(patience_s=12))
    assert link.asked["offer"] == 3


def test_a_board_that_waits_for_an_audit_is_seldom_sent_the_request(tmp_path, slow_down):
    with Trial(tmp_path, 1, 1, fewest_ballots=1) as trial:
        trial.open().cast(0)
        close_box(trial.election)
        with trial.mesh() as mesh:
            link = slow_down(trial, mesh)
            with pytest.raises(StalledError, match="ballotmesh guardian"):
                run_count(trial.election, mesh, WaitOptions(patience_s=12))
    assert link.asked["request"] == 3
