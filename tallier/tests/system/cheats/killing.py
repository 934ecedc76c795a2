"""Runs a command in a process of its own, which dies of SIGKILL at a chosen point."""

import itertools
import multiprocessing
import os
import signal
import sqlite3
import sys
import threading
from typing import NamedTuple
from unittest import mock

from helpers.elections import command

from ballotmesh.boards.link import Link

# Forked from a process that has imported everything, a command starts in milliseconds.
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "pytest",
        "ballotmesh.apps.cli",
        "ballotmesh.roles.holder",
        "ballotmesh.apps.site",
        "ballotmesh.apps.rehearsal",
    ]
)
_FILE_EVENTS = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir", "fcntl.flock"}


class Fuse(NamedTuple):
    # Each SQL statement, each operation on a file and each message to a board is one point.
    point: int
    # Lets the kill fall inside that operation, or between two of them.
    delay_s: float = 0.0


class Command:
    def __init__(self, arguments, fuse=None):
        self._results, theirs = _CONTEXT.Pipe(duplex=False)
        self._process = _CONTEXT.Process(target=_run, args=(arguments, fuse, theirs))
        self._process.start()
        theirs.close()

    def wait(self):
        """What it printed and how many points it passed; None if it was killed first."""
        with self._results:
            try:
                return self._results.recv()
            except EOFError:
                self._process.join()
                assert self._process.exitcode == -signal.SIGKILL
                return None
            finally:
                self._process.join()


def _run(arguments, fuse, results):
    points = itertools.count(1)

    def die():
        os.kill(os.getpid(), signal.SIGKILL)

    def pass_point(*_):
        if next(points) == (fuse and fuse.point):
            threading.Timer(fuse.delay_s, die).start() if fuse.delay_s else die()

    def on_audit(event, details):
        if event in _FILE_EVENTS and not str(details[0]).endswith((".py", ".pyc")):
            pass_point()

    def connect(*arguments, real=sqlite3.connect, **options):
        connection = real(*arguments, **options)
        connection.set_trace_callback(pass_point)
        return connection

    def send(*arguments, real=Link.send, **options):
        pass_point()
        return real(*arguments, **options)

    sys.addaudithook(on_audit)
    with (
        mock.patch("sqlite3.connect", connect),
        mock.patch.object(Link, "send", send),
        # A batch for each ballot, so that a file of three is cast in parts like one of thousands.
        mock.patch("ballotmesh.roles.officer.intake.casting._COMMIT_BYTES", 1),
    ):
        ran = command(*arguments, status=mock.ANY)
    results.send((ran, next(points) - 1))
