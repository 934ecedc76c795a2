"""A guardian's instructions on rv32imc, beside one `mp_exptmod` for each exponentiation."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from tools.emulator.images import RUN_IMAGE, built

from ballotmesh.support.errors import BallotmeshError


def _run(image: str) -> dict[str, Any]:
    # Semihosting's console is QEMU's standard error.
    run = subprocess.run(
        [RUN_IMAGE, built(image), "-icount", "shift=0"], capture_output=True, text=True
    )
    if run.returncode != 0:
        raise BallotmeshError(f"the benchmark's image failed: {run.stderr}")
    counts: dict[str, Any] = json.loads(run.stderr)
    return counts


def measure_poll() -> dict[str, Any]:
    """What one guardian of five spends on a P-256 poll's ceremony, and on counting three totals."""
    return _run("emulator/poll_bench")


def measure() -> dict[str, Any]:
    counts = _run("emulator/bench")
    ratios = {
        name: round(operation["thesis"] / operation["ours"], 2)
        for name, operation in counts["operations"].items()
    }
    return {"ratios": ratios, "unit": "rv32imc instructions", **counts}


def main(output: Path) -> None:
    result = measure() | {"p256_poll": measure_poll()}
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(result, indent=2) + "\n")
    print(f"{'instructions':20} {'ours':>9} {'thesis':>10} {'ratio':>6}")
    for name, operation in result["operations"].items():
        ours, thesis = operation["ours"] / 1e6, operation["thesis"] / 1e6
        print(f"{name:20} {ours:7.1f} M {thesis:8.1f} M {result['ratios'][name]:6.2f}")
    print(f"\n{'a p256 poll':20} {'in all':>9} {'signed':>7} {'checked':>8} {'flash':>6}")
    for name, step in result["p256_poll"].items():
        print(
            f"{name:20} {step['instructions'] / 1e6:7.1f} M {step['signed']:7} "
            f"{step['checked']:8} {step['flash_operations']:6}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
