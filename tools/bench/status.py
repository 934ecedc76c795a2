"""python -m tools.bench.status OUT: the CPU time of `ballotmesh status`, against its budgets.

A club's election may take 0.4 s, and one of 15,000 candidates three times what the club's takes.
Each ratio is the budget over the time, before the charter and while voting.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from helpers.elections import Trial

from ballotmesh.model.imports import demo_manifest
from ballotmesh.model.manifest import Draft, DraftContest, Manifest

CLUB_BUDGET_S = 0.4
LARGE_BUDGET_IN_CLUBS = 3
_RUNS = 7


def large_manifest() -> Manifest:
    contests = [
        DraftContest(f"District {district}", [f"Candidate {district}-{n}" for n in range(100)])
        for district in range(150)
    ]
    return Draft("Large election", contests=contests).to_manifest()


def status_cpu_s(folder: Path) -> float:
    """The least of several runs, since other work on the computer only ever adds to it."""

    def run() -> float:
        before = os.times()
        command = sys.executable, "-m", "ballotmesh", "status", folder
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        after = os.times()
        user_s = after.children_user - before.children_user
        return round(user_s + after.children_system - before.children_system, 2)

    return min(run() for _ in range(_RUNS))


def measure(manifest: Manifest, suite: str) -> dict[str, float]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Trial(Path(folder), 5, 3, manifest=manifest, suite=suite) as trial,  # type: ignore[no-untyped-call]
    ):
        before_charter = status_cpu_s(trial.election.folder)
        trial.open()
        return {"before_charter": before_charter, "voting": status_cpu_s(trial.election.folder)}


def main(out: Path) -> None:
    # The standard suite cannot count so many candidates.
    club, large = measure(demo_manifest(), "standard"), measure(large_manifest(), "p256")
    ratios = {}
    for phase, club_s in club.items():
        ratios[f"club_{phase}"] = round(CLUB_BUDGET_S / club_s, 2)
        ratios[f"large_{phase}"] = round(LARGE_BUDGET_IN_CLUBS * club_s / large[phase], 2)
    report = json.dumps({"ratios": ratios, "cpu_s": {"club": club, "large": large}}, indent=2)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(report + "\n")
    print(report)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
