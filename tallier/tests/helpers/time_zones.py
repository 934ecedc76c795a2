"""Runs part of a test as if the computer were somewhere else."""

import os
import time
from contextlib import contextmanager
from unittest import mock


@contextmanager
def computer_in(zone):
    try:
        with mock.patch.dict(os.environ, TZ=zone):
            time.tzset()
            yield
    finally:
        time.tzset()
