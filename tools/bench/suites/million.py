"""python -m tools.bench.suites.million OUTPUT COUNT...

Writes a closed box of that many three-choice p256 ballots, each encrypted afresh, and times
`ballotmesh verify` on it.
"""

import json
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tools.bench.suites.elections import compact_scheme, list_of
from tools.bench.tallier.boxes import fill_box
from tools.bench.tallier.measuring import cpu_seconds, run_verify

from ballotmesh.groups.kernel import chosen_kernel


def _write(box: Path, count: int) -> float:
    return cpu_seconds(lambda: fill_box(box, compact_scheme(list_of(3)), count, jobs=1))


def _measure(box: Path, count: int) -> dict[str, float]:
    # A child's peak memory starts at its parent's, so this process must stay small.
    with ProcessPoolExecutor(1) as writer:
        write_s = writer.submit(_write, box, count).result()
    size_bytes = sum(path.stat().st_size for path in box.rglob("*") if path.is_file())
    usage = run_verify(box, "--jobs", 1)._asdict()
    figures = {"encrypt_and_write_cpu_s": write_s, "box_mb": size_bytes / 1e6}
    return figures | {f"verify_{name}": value for name, value in usage.items()}


def main(output: Path, counts: list[int]) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    results: dict[str, object] = {"kernel": chosen_kernel().name.lower()}
    for count in counts:
        with tempfile.TemporaryDirectory(dir=output.parent) as folder:
            figures = _measure(Path(folder) / "box", count)
        results[str(count)] = {name: round(value, 1) for name, value in figures.items()}
        print(count, json.dumps(results[str(count)]), flush=True)
        output.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), list(map(int, sys.argv[2:])))
