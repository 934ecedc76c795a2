"""One reading of a record, on which the whole of a verdict rests.

Whoever supplies a record may change it while it is checked. Two readings of a file could then each
pass their own checks, though no one record passes them all.
"""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TypeAlias

from ballotmesh.store.ledger import Ledger
from ballotmesh.suites.base.record_source import RecordSource

# Is given the name and the bytes of each file as it is read.
Copier: TypeAlias = Callable[[str, bytes], None]


class SingleReading(RecordSource):
    """It looks for a file once, and refuses to read a file or list a folder again."""

    def __init__(self, source: RecordSource, ledger: Ledger, copier: Copier | None = None) -> None:
        super().__init__(source.path)
        self._source, self._ledger, self._copier = source, ledger, copier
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
        return data

    def handle(self, name: str, max_bytes: int) -> Path | bytes:
        """Whoever is given a path must read it only once."""
        if self._copier:
            return self.read(name, max_bytes)
        self._require_first(name)
        return self._source.handle(name, max_bytes)

    def _require_first(self, name: str) -> None:
        if not self._ledger.is_first_reading(name):
            raise AssertionError(f"a check reads {name!r} a second time")
