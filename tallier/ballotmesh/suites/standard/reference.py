"""The one place that imports electionguard 1.4.0, with everything it takes to do so.

Import this module before any part of the library, or reach the library through it:

    from ballotmesh.suites.standard.reference import electionguard
"""

import importlib
import importlib.util
import logging
import os
import sys

from ballotmesh.support.errors import InputError

__all__ = ["electionguard", "require_standard_group"]


def require_standard_group() -> None:
    """The library reads PRIME_OPTION on every operation, and TestOnly selects a 64-bit group."""
    option = os.environ.get("PRIME_OPTION", "Standard")
    if option != "Standard":
        raise InputError(
            f"it is {option!r}, but only ElectionGuard's standard group is safe; unset it",
            "environment variable PRIME_OPTION",
        )


def _silence(_log: object, *_arguments: object, **_keywords: object) -> None:
    pass


def _import_library() -> None:
    """Mends two modules before the package's __init__, which imports all the others, has run."""
    spec = importlib.util.find_spec("electionguard")
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError("electionguard is not installed", name="electionguard")
    package = sys.modules["electionguard"] = importlib.util.module_from_spec(spec)

    # The library logs nonces to standard output, and walks the whole stack to format even a
    # message that nobody will see.
    logs = importlib.import_module("electionguard.logs")
    for level in ("debug", "info", "warn", "error", "critical"):
        setattr(logs.ElectionGuardLog, level, _silence)
    logging.getLogger("electionguard").handlers.clear()

    # A dataclass in `tally` has a ciphertext as its default, which since Python 3.11 must hash.
    elgamal = importlib.import_module("electionguard.elgamal")
    elgamal.ElGamalCiphertext.__hash__ = lambda self: hash((int(self.pad), int(self.data)))

    spec.loader.exec_module(package)


require_standard_group()
_import_library()
electionguard = sys.modules["electionguard"]
