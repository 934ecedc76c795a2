"""Elections on host nodes, taken as far as a test needs."""

import io
import json
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

from ballotmesh.apps.cli import main
from ballotmesh.apps.rehearsal import HostMesh, holders
from ballotmesh.boards import Board, Mesh
from ballotmesh.model.manifest import Draft, DraftContest, PlainBallot
from ballotmesh.protocol import Terms
from ballotmesh.roles.officer.count.decrypting import run_count
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.intake.casting import cast_ballots
from ballotmesh.roles.officer.key.ceremony import run_ceremony
from ballotmesh.roles.officer.key.chartering import propose
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.roles.officer.session import WaitOptions
from ballotmesh.suites import BallotState

# Long enough that a loaded machine never passes for a stall.
PATIENT = WaitOptions(patience_s=240, absent_after_s=120)
# For waits that can end only by giving up.
HASTY = WaitOptions(patience_s=3, absent_after_s=2)


def referendum():
    contest = DraftContest("New roof?", ["Yes", "No"])
    return Draft("Village Hall", contests=[contest]).to_manifest()


def votes(manifest, *choices, prefix="ballot"):
    """One ballot for each choice in the first contest, given by its index or as None."""
    contest, style = manifest.contests[0], next(iter(manifest.styles))
    return [
        PlainBallot(
            f"{prefix}-{number}",
            style,
            {contest.id: frozenset(() if choice is None else [contest.selections[choice].id])},
        )
        for number, choice in enumerate(choices)
    ]


class Trial(ExitStack):
    """Enrolled boards and an election folder. Board 0 is the root, and board i guardian i."""

    def __init__(self, folder, guardians=3, quorum=2, *, manifest=None, mesh=None, **terms):
        super().__init__()
        self.folder = folder
        self.manifest = manifest or referendum()
        self._shape = guardians, quorum, mesh or {}, terms

    def __enter__(self):
        guardians, quorum, mesh, terms = self._shape
        with ExitStack() as stack:
            self.boards = stack.enter_context(HostMesh(self.folder / "boards", guardians, **mesh))
            self.terms = Terms(holders.enrol_boards(self.boards), quorum, **terms)
            election = Election.create(self.folder / "election", self.manifest)
            self.election = stack.enter_context(election)
            self.push(stack.pop_all())
        return self

    def mesh(self):
        return Mesh(self.boards.port(holders.ROOT))

    def board(self, number):
        return Board(self.boards.port(number))

    def status(self, number):
        with self.board(number) as board:
            return board.status().status

    def switched_on(self):
        return [n for n in range(1, self.boards.guardians + 1) if self.boards.is_on(n)]

    def approve_charter(self, numbers=None):
        propose(self.election, self.terms)
        holders.approve_charter(self.boards, self.election, numbers or self.switched_on())

    def ceremony(self, watch=PATIENT):
        with self.mesh() as mesh:
            return run_ceremony(self.election, mesh, watch)

    def open(self):
        self.approve_charter()
        self.ceremony()
        BallotBox(self.election).open()
        return self

    def cast(self, *choices, prefix="ballot", state=BallotState.CAST):
        ballots = votes(self.manifest, *choices, prefix=prefix)
        return cast_ballots(self.election, lambda: ballots, prefix, state=state)

    def close_and_approve(self, numbers=None):
        request = close_box(self.election)
        holders.approve_count(self.boards, self.election, numbers or self.switched_on())
        return request

    def count(self, watch=PATIENT, **options):
        off = set(self.election.charter.guardians) - set(self.switched_on())
        with self.mesh() as mesh:
            return run_count(self.election, mesh, watch, **{"without": off, **options})


def counts(results):
    """The first contest's votes, in the ballot's order."""
    return list(next(iter(results.totals.values())).values())


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def command(*arguments, typed="", status=0):
    """Runs `ballotmesh` in this process, and checks its exit status."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), mock.patch("sys.stdin", io.StringIO(typed)):
        exit_status = main([str(argument) for argument in arguments])
    ran = Ran(exit_status, out.getvalue(), err.getvalue())
    assert ran.status == status, ran
    return ran
