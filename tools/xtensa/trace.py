"""The path that a program takes, from QEMU's log of the blocks that it translates and runs."""

import hashlib
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ballotmesh.support.errors import BallotmeshError

# Without chaining, QEMU logs a block each time that it runs. A block ends at its first branch.
LOGGING = ["-cpu", "de233_fpu", "-d", "in_asm,exec,nochain"]


@dataclass(frozen=True)
class Trace:
    output: bytes
    path: bytes
    """A hash of every block's address, in the order run."""
    blocks: Counter[bytes]
    """How often each block ran, by its line in the log, which ends with its function."""
    instructions: int
    """From the call of `measure` to the end."""


def trace(qemu: str, program: Path, given: bytes) -> Trace:
    pipe = subprocess.PIPE
    path = hashlib.sha256()
    blocks: Counter[bytes] = Counter()
    sizes: dict[bytes, int] = {}
    instructions = translated = 0
    standing_in = False
    with subprocess.Popen([qemu, *LOGGING, program], stdin=pipe, stdout=pipe, stderr=pipe) as run:
        assert run.stdin and run.stdout and run.stderr
        run.stdin.write(given)
        run.stdin.close()
        for line in run.stderr:
            if line.startswith(b"Trace"):
                # What comes before the bracket is an address in QEMU itself.
                block = line.partition(b"[")[2]
                path.update(block)
                blocks[block] += 1
                if translated:
                    sizes[block], translated = translated, 0
                instructions += sizes.get(block, 0)
                if block.endswith(b" measure\n"):
                    instructions = 0
            elif line.startswith(b"0x"):
                # A stand-in of high_products.s counts once: as the instruction after `rsr.m3`.
                standing_in = standing_in or b"wsr.m0" in line
                translated += not standing_in
                standing_in = standing_in and b"rsr.m3" not in line
        output = run.stdout.read()
    if run.returncode != 0:
        raise BallotmeshError(f"{program} ended with status {run.returncode} under {qemu}")
    return Trace(output, path.digest(), blocks, instructions)


def functions_that_differ(a: Trace, b: Trace) -> set[str]:
    unequal = (a.blocks - b.blocks) + (b.blocks - a.blocks)
    return {block.partition(b"]")[2].strip().decode() for block in unequal}
