"""The elections that are measured. Run as a module, it writes a closed box of any size."""

import sys
from collections.abc import Iterator
from pathlib import Path

from tools.bench.tallier.library import DEVICE, LibraryElection

from ballotmesh.model.manifest import Manifest, PlainBallot
from ballotmesh.model.manifest.draft import STYLE_ID, Draft, DraftContest
from ballotmesh.record.writer import RecordWriter
from ballotmesh.suites import BallotScheme, BallotState, encrypt_all
from ballotmesh.suites.registry import scheme_for


def _manifest(shapes: list[tuple[int, int]]) -> Manifest:
    contests = [
        DraftContest(f"Contest {number}", [f"Choice {index}" for index in range(choices)], seats)
        for number, (choices, seats) in enumerate(shapes)
    ]
    return Draft("Benchmark", contests=contests).to_manifest()


def three_options() -> Manifest:
    return _manifest([(3, 1)])


def county() -> Manifest:
    """25 contests with 86 choices, and so 115 ciphertexts with the placeholders."""
    return _manifest([(8, 1)] + [(4, 1)] * 8 + [(9, 3)] * 2 + [(2, 1)] * 14)


def votes(manifest: Manifest, count: int) -> Iterator[PlainBallot]:
    for number in range(count):
        marks = {
            contest.id: frozenset([contest.selections[number % len(contest.selections)].id])
            for contest in manifest.contests
        }
        yield PlainBallot(f"ballot-{number}", STYLE_ID, marks)


def fill_box(folder: Path, scheme: BallotScheme, count: int, jobs: int | None = None) -> None:
    plain, seed = votes(scheme.manifest, count), scheme.first_code_seed(DEVICE)
    with RecordWriter(folder, scheme) as writer:
        writer.add_device(DEVICE)
        for ballot, _ in encrypt_all(scheme, plain, seed, expected=count, jobs=jobs):
            writer.add_ballot(ballot.data, BallotState.CAST)
        writer.close_box()


def write_box(folder: Path, manifest: Manifest, count: int) -> LibraryElection:
    """Our ballots under keys from the library's guardians."""
    election = LibraryElection(manifest, guardians=2, quorum=2)
    fill_box(folder, scheme_for(manifest, election.our_context()), count)
    return election


if __name__ == "__main__":
    write_box(Path(sys.argv[1]), three_options(), int(sys.argv[2]))
