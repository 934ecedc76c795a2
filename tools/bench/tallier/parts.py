"""Each measurement. It is given an empty folder, and returns its figures."""

import json
import secrets
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

from tools.bench.tallier.boxes import county, three_options, votes, write_box
from tools.bench.tallier.library import DEVICE, LibraryElection
from tools.bench.tallier.measuring import Usage, cpu_seconds, run_python, run_verify, side_by_side

from ballotmesh.groups.modp.constants import Q
from ballotmesh.groups.modp.group import GENERATOR
from ballotmesh.groups.modp.powers import fixed_base
from ballotmesh.model.manifest import Manifest
from ballotmesh.protocol.roll.nonce_proof import (
    NonceStatement,
    folded_pads,
    nonces_are_proven,
    prove_nonces,
)
from ballotmesh.record.verifier import verify_record
from ballotmesh.suites import encrypt_all
from ballotmesh.suites.registry import scheme_for
from ballotmesh.suites.standard.record import names
from ballotmesh.suites.standard.reference import electionguard as eg

Figures = Mapping[str, float]


def encrypt(_: Path) -> Figures:
    """From marks to JSON. We build our tables afresh in each round."""
    manifest = three_options()
    ballots = list(votes(manifest, 2_000))
    library = LibraryElection(manifest, guardians=2, quorum=2)
    scheme = scheme_for(manifest, library.our_context())

    def ours() -> None:
        fixed_base.cache_clear()
        list(encrypt_all(scheme, ballots, scheme.first_code_seed(DEVICE), expected=len(ballots)))

    return side_by_side(ours, lambda plain: eg.serialize.to_raw(library.encrypt(plain)), ballots)


def verify(folder: Path) -> Figures:
    return _verify(folder, three_options(), 2_000)


def verify_large_ballot(folder: Path) -> Figures:
    return _verify(folder, county(), 50)


def _verify(folder: Path, manifest: Manifest, count: int) -> Figures:
    """We audit the whole closed box. The library only reads each ballot and checks it."""
    library = write_box(folder, manifest, count)

    def ours() -> None:
        if not verify_record(folder, closed_box=True, jobs=1).valid:
            raise AssertionError("we refused an honest box")

    def theirs(path: Path) -> None:
        if not library.accepts(eg.serialize.from_file(eg.ballot.SubmittedBallot, path)):
            raise AssertionError("the library refused our ballot")

    return side_by_side(ours, theirs, sorted((folder / names.SUBMITTED_BALLOTS).iterdir()))


def election(folder: Path) -> Figures:
    """Our figure is that of the whole command, with its start-up and its boards' processes."""
    manifest, count = three_options(), 1_000
    (folder / "manifest.json").write_bytes(manifest.file_bytes)
    ours = run_python(
        *("-m", "ballotmesh", "demo", "--json", "--manifest", folder / "manifest.json"),
        *("--voters", count, "--guardians", 2, "--quorum", 2, "--out", folder / "ours"),
    )
    ballots = list(votes(manifest, count))
    theirs_s = cpu_seconds(lambda: LibraryElection(manifest, 2, 2).run(folder / "theirs", ballots))
    return {
        "ratio": theirs_s / ours.cpu_s,
        "ballots": count,
        "our_cpu_s": ours.cpu_s,
        "our_wall_s": ours.wall_s,
        "library_cpu_s": theirs_s,
    }


def two_cores(folder: Path) -> Figures:
    """Wall time, so it means something only on a quiet machine. Best of two runs each."""
    count = 10_000
    write_box(folder, three_options(), count)
    runs = [[run_verify(folder, "--jobs", jobs) for jobs in (1, 2)] for _ in range(2)]
    one, two = (min(same, key=lambda usage: usage.wall_s) for same in zip(*runs, strict=True))
    return {
        "ratio": one.wall_s / two.wall_s,
        "ballots": count,
        "one_job_wall_s": one.wall_s,
        "one_job_cpu_s": one.cpu_s,
        "two_jobs_wall_s": two.wall_s,
        "two_jobs_cpu_s": two.cpu_s,
    }


def bad_ballots(folder: Path) -> Figures:
    """What it costs to find a few false proofs among 2,000 ballots, as a factor."""
    write_box(folder, three_options(), 2_000)
    paths = sorted((folder / names.SUBMITTED_BALLOTS).iterdir())

    def cost_s(culprits: int) -> float:
        def audit() -> None:
            if len(verify_record(folder, closed_box=True, jobs=1).problems) != culprits:
                raise AssertionError("we did not find just the bad ballots")

        # Each spread includes the one before.
        for path in paths[:: len(paths) // culprits] if culprits else ():
            ballot = json.loads(path.read_bytes())
            ballot["contests"][0]["proof"]["response"] = "01"
            path.write_text(json.dumps(ballot))
        return cpu_seconds(audit)

    honest_s = cost_s(0)
    return {f"factor_for_{culprits}": cost_s(culprits) / honest_s for culprits in (1, 5, 20)}


def nonce_proofs(_: Path) -> Figures:
    """The arithmetic that a roll adds to the audit of a three-option ballot."""
    manifest, count = three_options(), 500
    scheme = scheme_for(manifest, LibraryElection(manifest, guardians=2, quorum=2).our_context())
    suite, seed = scheme.context.suite, scheme.first_code_seed(DEVICE)
    made = list(encrypt_all(scheme, votes(manifest, count), seed, expected=count))
    proofs = [prove_nonces(scheme, ballot, nonce, b"") for ballot, nonce in made]

    def check() -> None:
        pads = folded_pads(suite, [ballot for ballot, _ in made])
        statements = [NonceStatement(*pair, b"") for pair in zip(pads, proofs, strict=True)]
        if not all(nonces_are_proven(suite, statements)):
            raise AssertionError("we refused an honest proof")

    return {"our_ms_each": 1000 * cpu_seconds(check) / count}


def multiplication(_: Path) -> Figures:
    """At best, within powers from a table that fits the cache. Each takes 63 multiplications."""
    fixed_base.cache_clear()
    table, exponents = fixed_base(GENERATOR), [secrets.randbelow(Q) for _ in range(16)]
    best_s = min(cpu_seconds(lambda: table.powers(exponents)) for _ in range(10))
    return {"our_us_each": 1e6 * best_s / (63 * len(exponents))}


def scale(folder: Path) -> Figures:
    """Time and memory at 10,000 and 100,000 ballots, on all cores."""
    figures: dict[str, float] = {}

    def note(step: str, usage: Usage) -> None:
        print(step, usage, flush=True)
        figures.update({f"{step}_{key}": value for key, value in usage._asdict().items()})

    for count in (10_000, 100_000):
        box = folder / str(count)
        note(
            f"encrypt_and_write_{count}", run_python("-m", "tools.bench.tallier.boxes", box, count)
        )
        note(f"verify_{count}", run_verify(box))
        shutil.rmtree(box)
    return figures


PARTS: Mapping[str, Callable[[Path], Figures]] = {
    part.__name__: part
    for part in (
        encrypt,
        verify,
        verify_large_ballot,
        election,
        two_cores,
        bad_ballots,
        nonce_proofs,
        multiplication,
        scale,
    )
}
