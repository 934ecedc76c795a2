"""A guardian's instructions on rv32imc, beside one `mp_exptmod` for each exponentiation."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from tools.emulator.images import RUN_IMAGE, built

from ballotmesh.support.errors import BallotmeshError


def measure() -> dict[str, Any]:
    # Semihosting's console is QEMU's standard error.
    run = subprocess.run(
        [RUN_IMAGE, built("emulator/bench"), "-icount", "shift=0"], capture_output=True, text=True
    )
    if run.returncode != 0:
        raise BallotmeshError(f"the benchmark's image failed: {run.stderr}")
    counts = json.loads(run.stderr)
    ratios = {
        name: round(operation["thesis"] / operation["ours"], 2)
        for name, operation in counts["operations"].items()
    }
    return {"ratios": ratios, "unit": "rv32imc instructions", **counts}


def main(output: Path) -> None:
    result = measure()
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(result, indent=2) + "\n")
    print(f"{'instructions':20} {'ours':>9} {'thesis':>10} {'ratio':>6}")
    for name, operation in result["operations"].items():
        ours, thesis = operation["ours"] / 1e6, operation["thesis"] / 1e6
        print(f"{name:20} {ours:7.1f} M {thesis:8.1f} M {result['ratios'][name]:6.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
