"""python -m tools.bench.suites OUTPUT. Every time is CPU time on one core."""

import json
import statistics
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from tools.bench.suites.elections import compact_scheme, list_of
from tools.bench.suites.paper import paper_check
from tools.bench.tallier.boxes import votes
from tools.bench.tallier.library import DEVICE, LibraryElection
from tools.bench.tallier.measuring import cpu_seconds
from tools.emulator.bench import measure as count_instructions

from ballotmesh.record.verifier import verify_record
from ballotmesh.record.writer import RecordWriter
from ballotmesh.suites import (
    BallotScheme,
    BallotState,
    EncryptedBallot,
    EncryptedTally,
    encrypt_all,
)
from ballotmesh.suites.p256.suite import P256
from ballotmesh.suites.registry import scheme_for
from ballotmesh.suites.standard.reference import electionguard as eg

# The paper's cases.
_LONGEST_LIST, _AVERAGE_LIST, _VOTERS = 500, 170, 130_000
_SAMPLE_BALLOTS = 50
# The standard suite checks in batches, and is measured on one large enough to gain from that.
_STANDARD_BALLOTS = 10


def _encrypt(scheme: BallotScheme, count: int) -> list[EncryptedBallot]:
    plain, seed = votes(scheme.manifest, count), scheme.first_code_seed(DEVICE)
    return [ballot for ballot, _ in encrypt_all(scheme, plain, seed, expected=count, jobs=1)]


def _checking(scheme: BallotScheme, ballots: list[EncryptedBallot]) -> Callable[[], bool]:
    data = [ballot.data for ballot in ballots]
    return lambda: all(isinstance(verdict, EncryptedBallot) for verdict in scheme.check(data))


def _in_turns(works: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The median seconds of each. They take turns, so that all meet the same load."""
    times_s: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():

            def succeed(name: str = name, work: Callable[[], object] = work) -> None:
                if not work():
                    raise AssertionError(f"{name} refused honest work")

            times_s[name].append(cpu_seconds(succeed))
    return {name: statistics.median(times) for name, times in times_s.items()}


def _longest_list() -> dict[str, float]:
    scheme = compact_scheme(list_of(_LONGEST_LIST))
    ballots = _encrypt(scheme, 1)
    works = {
        "make_s": lambda: _encrypt(scheme, 1),
        "check_s": _checking(scheme, ballots),
        # The paper has no placeholder, so it checks one proof fewer than we do.
        "paper_check_s": paper_check(scheme.context.joint_key, _LONGEST_LIST),
    }
    return _in_turns(works, rounds=11) | {"bytes_each": len(ballots[0].data) / _LONGEST_LIST}


def _selection_checks_ms() -> dict[str, float]:
    manifest = list_of(_AVERAGE_LIST)
    library, compact = LibraryElection(manifest, guardians=2, quorum=2), compact_scheme(manifest)
    standard = scheme_for(manifest, library.our_context())
    batch = _encrypt(standard, _STANDARD_BALLOTS)
    parsed = eg.serialize.from_raw(eg.ballot.CiphertextBallot, batch[0].data)
    works = {
        "p256": _checking(compact, _encrypt(compact, 1)),
        "library": lambda: library.accepts(parsed),
        "standard_alone": _checking(standard, batch[:1]),
        "standard_in_batch": _checking(standard, batch),
    }
    times_s = _in_turns(works, rounds=3)
    times_s["standard_in_batch"] /= _STANDARD_BALLOTS
    return {name: 1000 * time_s / (_AVERAGE_LIST + 1) for name, time_s in times_s.items()}


def _national_minutes(folder: Path) -> dict[str, float]:
    """Scaled up from a sample."""
    scheme = compact_scheme(list_of(_AVERAGE_LIST))
    ballots = _encrypt(scheme, _SAMPLE_BALLOTS)
    with RecordWriter(folder, scheme) as writer:
        writer.add_device(DEVICE)
        for ballot in ballots:
            writer.add_ballot(ballot.data, BallotState.CAST)
        writer.close_box()

    def add_up() -> int:
        tally = EncryptedTally(scheme.manifest, P256)
        tally.add(scheme.read(ballot.data) for ballot in ballots)
        return tally.cast

    works = {
        "sum": add_up,
        "check": _checking(scheme, ballots),
        "verify_box": lambda: verify_record(folder, closed_box=True, jobs=1).valid,
    }
    scale = _VOTERS / _SAMPLE_BALLOTS
    return {name: scale * time_s / 60 for name, time_s in _in_turns(works, rounds=1).items()}


def main(output: Path) -> None:
    counts = count_instructions()
    decrypt = {
        "p256": counts["p256"]["decrypt"]["ours"],
        "standard": counts["operations"]["decrypt"]["ours"],
    }
    longest, checks_ms = _longest_list(), _selection_checks_ms()
    with tempfile.TemporaryDirectory() as folder:
        national = _national_minutes(Path(folder) / "box")
    figures = {
        "ratios": {
            "verify_vs_paper": longest["paper_check_s"] / longest["check_s"],
            "verify_vs_library": checks_ms["library"] / checks_ms["p256"],
            "guardian_decrypt_vs_standard": decrypt["standard"] / decrypt["p256"],
            "verify_vs_standard": checks_ms["standard_in_batch"] / checks_ms["p256"],
        },
        "ballot_of_500": longest,
        "check_ms_each_selection": checks_ms,
        "minutes_scaled_to_130000_ballots_of_170": national,
        "guardian_decrypt_instructions": decrypt,
    }
    rounded = {name: {k: round(v, 3) for k, v in part.items()} for name, part in figures.items()}
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(rounded, indent=2) + "\n")
    print(output.read_text(), end="")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
