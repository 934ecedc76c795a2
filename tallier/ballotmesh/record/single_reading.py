"""One reading of a record, on which the whole of a verdict rests.

Whoever supplies a record may change it while it is checked. Two readings of a file could then each
pass their own checks, though no one record passes them all.
"""

import hashlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TypeAlias

from ballotmesh.store.ledger import Ledger
from ballotmesh.suites.base.record_source import RecordSource
from ballotmesh.support.errors import InputError
from ballotmesh.support.limits import MAX_JSON_BYTES

# Is given the name and the bytes of each file as it is read.
Copier: TypeAlias = Callable[[str, bytes], None]


class SingleReading(RecordSource):
    """It looks for a file once, lists a folder once, and never gives two contents for a file."""

    def __init__(
        self,
        source: RecordSource,
        ledger: Ledger,
        copier: Copier | None = None,
        *,
        keep_digests: bool = False,
    ) -> None:
        super().__init__(source.path)
        self._source, self._ledger, self._copier = source, ledger, copier
        self._keep_digests = keep_digests
        self._has = cache(source.has)

    def has(self, name: str) -> bool:
        return self._has(name)

    def files_in(self, folder: str) -> Iterator[tuple[str, int]]:
        self._require_first(f"{folder}/")
        return self._source.files_in(folder)

    def all_files(self) -> Iterator[str]:
        self._require_first("/")
        return self._source.all_files()

    def read(self, name: str, max_bytes: int) -> bytes:
        self._require_first(name)
        data = self._source.read(name, max_bytes)
        if self._copier:
            self._copier(name, data)
        if self._keep_digests:
            self._ledger.keep_digest(name, hashlib.sha256(data).digest())
        return data

    def read_again(self, name: str) -> bytes:
        """The very bytes that `read` gave, or InputError. It needs `keep_digests`."""
        data = self._source.read(name, MAX_JSON_BYTES)
        if not self._ledger.was_read_as(name, hashlib.sha256(data).digest()):
            cause = "changed while it was being checked. Verify a copy that nobody else can change."
            raise InputError(cause, self.path, name)
        return data

    def handle(self, name: str, max_bytes: int) -> Path | bytes:
        """Whoever is given a path must read it only once."""
        if self._copier or self._keep_digests:
            return self.read(name, max_bytes)
        self._require_first(name)
        return self._source.handle(name, max_bytes)

    def _require_first(self, name: str) -> None:
        if not self._ledger.is_first_reading(name):
            raise AssertionError(f"a check reads {name!r} a second time")
