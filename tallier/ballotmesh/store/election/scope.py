"""The base of the classes that read and write one poll's rows."""

from collections.abc import Iterator
from typing import Any

from ballotmesh.store.database import Database


class PollScope:
    """In every statement, ?1 is the poll's number, and the given values are ?2, ?3 and so on.

    SQLite's values have no static type, so each subclass's signatures state them.
    """

    def __init__(self, database: Database, poll: int) -> None:
        self._database, self._poll = database, poll

    def _run(self, statement: str, *values: object) -> None:
        self._database.run(statement, self._poll, *values)

    def _rows(self, query: str, *values: object) -> Iterator[Any]:
        return self._database.rows(query, self._poll, *values)

    def _row(self, query: str, *values: object) -> Any:
        """The first row, or None."""
        rows = list(self._rows(query, *values))
        return rows[0] if rows else None

    def _column(self, query: str, *values: object) -> list[Any]:
        return [value for (value,) in self._rows(query, *values)]

    def _value(self, query: str, *values: object) -> Any:
        return self._database.value(query, self._poll, *values)
