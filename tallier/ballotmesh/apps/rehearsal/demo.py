"""A whole election on simulated boards, from blank boards to the record and the site."""

import dataclasses
import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from ballotmesh.apps.rehearsal import holders
from ballotmesh.apps.rehearsal.mesh import HostMesh
from ballotmesh.apps.rehearsal.workspace import deliver, open_workspace
from ballotmesh.apps.site.publication import Publication, publish
from ballotmesh.boards import Mesh
from ballotmesh.model.imports import plain_totals, random_ballots, read_ballots
from ballotmesh.model.manifest import Manifest, PlainBallot
from ballotmesh.protocol import Terms
from ballotmesh.roles.officer.count.decrypting import run_count, write_record
from ballotmesh.roles.officer.count.results import Results, results_of
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.intake.casting import Answers, cast_ballots, cast_file
from ballotmesh.roles.officer.key.ceremony import run_ceremony
from ballotmesh.roles.officer.key.chartering import propose
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.roles.officer.session import GuardianView, WaitOptions
from ballotmesh.suites import BallotState
from ballotmesh.suites.registry import suite_named
from ballotmesh.support.errors import BallotmeshError, InputError
from ballotmesh.support.progress import Progress

BOARDS_NAME = "boards"
_WAIT = WaitOptions(patience_s=120, absent_after_s=30)
_WAIT_WITHOUT_QUORUM = WaitOptions(patience_s=3, absent_after_s=2)


@dataclass(frozen=True)
class Demo:
    manifest: Manifest
    # Without a file, `voters` ballots are made up from the seed.
    ballots_file: Path | None
    ignore_extra_columns: bool
    voters: int
    challenged: int
    guardians: int
    quorum: int
    missing: tuple[int, ...]
    loss: float
    seed: int
    suite: str

    def __post_init__(self) -> None:
        suite_named(self.suite)
        if self.quorum > self.guardians:
            raise InputError(f"a quorum of {self.quorum} is more than {self.guardians} guardians")
        if any(number > self.guardians for number in self.missing):
            raise InputError(f"--missing: the guardians are numbered 1 to {self.guardians}")

    def made_up_ballots(self) -> tuple[list[PlainBallot], list[PlainBallot]]:
        """Those to cast, and those to challenge."""
        voters = 0 if self.ballots_file else self.voters
        ballots = list(random_ballots(self.manifest, voters + self.challenged, self.seed))
        challenged = [
            dataclasses.replace(plain, id=f"challenged-{plain.id}") for plain in ballots[voters:]
        ]
        return ballots[:voters], challenged

    def cast_ballots(self) -> Iterable[PlainBallot]:
        if self.ballots_file:
            return read_ballots(
                self.ballots_file, self.manifest, ignore_extra_columns=self.ignore_extra_columns
            )
        return self.made_up_ballots()[0]

    def digest(self) -> bytes:
        """Of what may not change between runs. Loss and the missing guardians may."""
        settings = self.challenged, self.guardians, self.quorum, self.suite
        digest = hashlib.sha256(self.manifest.file_bytes + repr(settings).encode())
        for plain in chain(self.cast_ballots(), self.made_up_ballots()[1]):
            marks = sorted((contest, sorted(ids)) for contest, ids in plain.marks.items())
            digest.update(repr((plain.id, plain.style_id, marks)).encode())
        return digest.digest()


def run_demo(
    demo: Demo, record: Path, progress: Progress, notify: Callable[[str], None]
) -> tuple[Results, Publication]:
    """Run again with the same `record`, it goes on from where it stopped."""
    expected = plain_totals(demo.manifest, demo.cast_ballots())
    with (
        open_workspace(record, demo.digest()) as workspace,
        Election.create(workspace.election, demo.manifest) as election,
    ):
        if election.phase is Phase.COUNTED:
            notify(f"This is the count of an earlier run. For a new one, remove {record}.")
        else:
            folder = workspace.election / BOARDS_NAME
            with HostMesh(folder, demo.guardians, loss=demo.loss, seed=demo.seed) as boards:
                _Run(demo, election, boards, progress, notify).finish()
        results = results_of(election)
        if results.totals != expected:
            raise BallotmeshError("the decrypted totals are not those of the plaintext ballots")
        finished = write_record(election, progress)
        publication = publish(election, workspace.site, _as_one_task("Writing the site", progress))
        deliver(finished, record)
    return results, publication


def _as_one_task(task: str, progress: Progress) -> Progress:
    """For a step whose own tasks have the same names as another step's."""
    return lambda _task, done, total: progress(task, done, total)


@dataclass(frozen=True)
class _Run:
    demo: Demo
    election: Election
    boards: HostMesh
    progress: Progress
    notify: Callable[[str], None]

    def finish(self) -> None:
        if self.election.phase in (Phase.SETUP, Phase.CEREMONY):
            self._make_key()
        if self.election.phase in (Phase.READY, Phase.VOTING):
            self._vote()
        self._count()

    def _watch(self, task: str, watch: WaitOptions) -> WaitOptions:
        def show(views: Sequence[GuardianView]) -> None:
            working = [view for view in views if not view.trouble]
            self.progress(task, sum(v.done for v in working), sum(v.total for v in working))

        return dataclasses.replace(watch, show=show)

    def _make_key(self) -> None:
        demo = self.demo
        self.progress("Enrolling the boards", 0, 0)
        roster = holders.enrol_boards(self.boards)
        terms = Terms(roster, demo.quorum, suite=demo.suite)
        most_challenged = max(demo.challenged, terms.most_challenged)
        propose(self.election, dataclasses.replace(terms, most_challenged=most_challenged))
        with Mesh(self.boards.port(holders.ROOT)) as mesh:
            holders.approve_charter(self.boards, self.election, self.election.charter.guardians)
            run_ceremony(self.election, mesh, self._watch("Making the key", _WAIT))

    def _vote(self) -> None:
        BallotBox(self.election).open()
        cast, challenged = self.demo.made_up_ballots()
        if path := self.demo.ballots_file:
            answers = Answers(ignore_extra_columns=self.demo.ignore_extra_columns)
            report = cast_file(self.election, path, self.progress, self.notify, answers)
        else:
            report = cast_ballots(self.election, partial(iter, cast), "the demo", self.progress)
        for sentence in report.over_vote_notices(self.demo.manifest):
            self.notify(sentence)
        ballots = partial(iter, challenged)
        progress = _as_one_task("Challenging ballots", self.progress)
        cast_ballots(self.election, ballots, "the demo", progress, BallotState.CHALLENGED)

    def _count(self) -> None:
        demo, election = self.demo, self.election
        close_box(election, self.progress)
        for number in demo.missing:
            self.boards.switch_off(number)
        present = [number for number in election.charter.guardians if number not in demo.missing]
        audit = _as_one_task("Auditing the ballot box", self.progress)
        holders.approve_count(self.boards, election, present, audit)
        watch = self._watch(
            "Counting", _WAIT if len(present) >= demo.quorum else _WAIT_WITHOUT_QUORUM
        )
        with Mesh(self.boards.port(holders.ROOT)) as mesh:
            run_count(election, mesh, watch, without=demo.missing)
