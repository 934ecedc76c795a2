"""The suites that an election may use."""

from collections.abc import Mapping

from ballotmesh.crypto.p256.suite import P256
from ballotmesh.crypto.standard.suite import STANDARD
from ballotmesh.crypto.suite import Suite
from ballotmesh.errors import InputError
from ballotmesh.spelling import quote, suggestion

SUITES: Mapping[str, Suite] = {suite.name: suite for suite in (STANDARD, P256)}


def suite_named(name: str) -> Suite:
    if name not in SUITES:
        raise InputError(f"there is no suite {quote(name)}{suggestion(name, SUITES)}")
    return SUITES[name]
