"""A whole election as the commands that people type, each of which may have to be run again."""

from collections.abc import Callable
from contextlib import contextmanager
from typing import NamedTuple

from helpers.elections import command

from ballotmesh.apps.rehearsal import HostMesh, holders
from ballotmesh.roles.officer.election import Election

BALLOT = 'title = "Village Hall"\n[[contests]]\nname = "Roof"\ncandidates = ["Yes", "No"]\n'
FILES = {"first.csv": ["Yes", "No", "Yes"], "second.csv": ["No", "Yes", "Yes", "(blank)"]}


class Step(NamedTuple):
    arguments: tuple
    # Two commands never write over their own work, and so cannot be repeated once it is there.
    is_done: Callable[[], bool] = lambda: False
    # The ballots that its success acknowledges.
    ballots: int = 0


class Script:
    """Half-way through the poll, the election moves to a second folder."""

    def __init__(self, boards, inputs, disk):
        self.folders = disk / "election", disk / "moved"
        (inputs / "election.toml").write_text(BALLOT)
        for name, rows in FILES.items():
            (inputs / name).write_text("\n".join(["Roof", *rows, ""]))
        first, moved = self.folders
        backup, root = disk / "backup", ("--port", boards.port(holders.ROOT))
        names = [word for m in holders.enrol_boards(boards) for word in ("--guardian", m.name)]

        def approvers(path):
            ports = map(boards.port, (1, 2, 3))
            return [Step(("guardian", path, "--port", p, "--confirm", "approve")) for p in ports]

        def cast(folder, name):
            return Step(("cast", folder, inputs / name, "--new-batch"), ballots=len(FILES[name]))

        self.steps = [
            Step(("init", first, inputs / "election.toml")),
            Step(("charter", first, *root, *names)),
            *approvers(first / "charter.json"),
            Step(("ceremony", first, *root)),
            Step(("open", first)),
            cast(first, "first.csv"),
            Step(("backup", first, backup), backup.exists),
            Step(("restore", backup, moved), lambda: Election.exists(moved)),
            cast(moved, "second.csv"),
            Step(("close", moved, "--confirm", "close")),
            *approvers(moved / "ballot-box.zip"),
            Step(("count", moved, *root)),
            Step(("publish", moved)),
        ]

    def assert_holds_all_before(self, step):
        """Every ballot that an earlier step acknowledged, and at most this step's besides."""
        acknowledged = sum(earlier.ballots for earlier in self.steps[: self.steps.index(step)])
        if acknowledged:
            folder = next(filter(Election.exists, reversed(self.folders)))
            cast = command("status", folder, "--json").json["cast"]
            assert acknowledged <= cast <= acknowledged + step.ballots, step

    def assert_counted_right(self):
        folder = self.folders[1]
        key = command("status", folder, "--json").json["key_fingerprint"]
        for record in (folder / "record", *(folder / "published").glob("*.zip")):
            report = command("verify", record, "--expect", key, "--jobs", 1, "--json").json
            assert [list(totals.values()) for totals in report["totals"].values()] == [[4, 2]]
        assert command("results", folder, "--json").json["cast"] == 7


@contextmanager
def script(folder, disk=None):
    """The tallier's files go on `disk`, and the boards' and the inputs into `folder`."""
    with HostMesh(folder / "boards", 3) as boards:
        yield Script(boards, folder, disk or folder)
