"""python -m tools.bench.tallier [PART ...]"""

import argparse
import json
import tempfile
from pathlib import Path

from tools.bench.tallier.parts import PARTS

from ballotmesh.groups.kernel import chosen_kernel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--out", type=Path, default=Path("build/bench/tallier.json"))
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}")

    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    ratios, details = {}, {}
    for name in arguments.parts or [name for name in PARTS if name != "scale"]:
        with tempfile.TemporaryDirectory(dir=arguments.out.parent) as folder:
            figures = {key: round(value, 2) for key, value in PARTS[name](Path(folder)).items()}
        print(name, json.dumps(figures), flush=True)
        if "ratio" in figures:
            ratios[name] = figures.pop("ratio")
        details[name] = figures
        results = {"kernel": chosen_kernel().name.lower(), "ratios": ratios, **details}
        arguments.out.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()
