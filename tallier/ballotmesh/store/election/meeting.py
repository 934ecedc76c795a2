"""What a meeting has beside its polls: a title, a panel and an agenda."""

# mypy: no-warn-return-any

from collections.abc import Sequence

from ballotmesh.store.database import Database


class MeetingTables:
    def __init__(self, database: Database) -> None:
        self._database = database

    def title(self) -> str | None:
        """None in a lone election's folder."""
        return self._database.fact("meeting")

    def set_title(self, title: str) -> None:
        self._database.set_fact("meeting", title)

    def panel(self) -> bytes | None:
        return self._database.fact("panel")

    def set_panel(self, envelope: bytes) -> None:
        self._database.set_fact("panel", envelope)

    def may_lack_polls(self) -> bool:
        """Whether this is a restored backup, from which no poll has been put yet."""
        return bool(self._database.fact("may lack polls"))

    def set_may_lack_polls(self, may_lack: bool) -> None:
        self._database.set_fact("may lack polls", may_lack)

    def polls(self) -> list[tuple[int, str, str, int | None]]:
        """Each one's number, the states of its key and of itself, and its item."""
        query = "SELECT poll, key_state, poll_state, item FROM polls ORDER BY poll"
        return list(self._database.rows(query))

    def items(self) -> list[tuple[int, str, bytes]]:
        """Each one's number, draft and manifest, in the agenda's order."""
        query = "SELECT item, draft, manifest FROM agenda WHERE place IS NOT NULL ORDER BY place"
        return list(self._database.rows(query))

    def add_item(self, draft: str, manifest: bytes) -> int:
        statement = """
            INSERT INTO agenda (place, draft, manifest)
            SELECT ifnull(max(place), 0) + 1, ?, ? FROM agenda"""
        return self._database.run(statement, draft, manifest).lastrowid or 0

    def set_item(self, item: int, draft: str, manifest: bytes) -> None:
        statement = "UPDATE agenda SET draft = ?, manifest = ? WHERE item = ?"
        self._database.run(statement, draft, manifest, item)

    def set_order(self, items: Sequence[int]) -> None:
        """Those left out leave the agenda. Their rows stay, so that no number is given twice."""
        self._database.run("UPDATE agenda SET place = NULL")
        self._database.run_each("UPDATE agenda SET place = ? WHERE item = ?", enumerate(items, 1))
