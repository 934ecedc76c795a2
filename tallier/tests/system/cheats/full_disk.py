"""Holds an election in which every step first runs out of room, at one place after another.

    python -m system.cheats.full_disk FOLDER tmpfs|rlimit

A program of its own, because a mount namespace and a limit on file size both bind a whole process.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from helpers.elections import command
from system.cheats.steps import script

ROOMS_BYTES = [0, *(4096 * pages for pages in (1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 128, 256, 1024))]


@contextmanager
def filled(disk, room_bytes):
    filler = disk / "filler"
    with filler.open("wb") as file:
        os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(disk).free - room_bytes)
    yield
    filler.unlink()


@contextmanager
def limited(_disk, room_bytes):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room_bytes, usual[1]))
    yield
    resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def main(folder, how):
    """Prints each command that failed for lack of room, with what it said."""
    disk = folder / "disk"
    disk.mkdir()
    if how == "tmpfs":
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk], check=True)
    tempfile.tempdir = str(disk)
    with script(folder, disk) as election:
        for step in election.steps:
            for room_bytes in ROOMS_BYTES:
                with (filled if how == "tmpfs" else limited)(disk, room_bytes):
                    ran = command(*step.arguments, status=mock.ANY)
                if ran.status == 0 or step.is_done():
                    break
                print(step.arguments[0], ran.status, ran.err.splitlines()[-1])
                election.assert_holds_all_before(step)
            else:
                raise AssertionError(ran)
        election.assert_counted_right()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
