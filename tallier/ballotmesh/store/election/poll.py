"""A poll's manifest, states and hours, and the attempts at making its key."""

# mypy: no-warn-return-any

from typing import Literal

from ballotmesh.store.election.scope import PollScope


class PollTable(PollScope):
    def add(
        self, states: tuple[str, str], election_id: bytes, manifest: bytes, item: int | None = None
    ) -> None:
        statement = """
            INSERT INTO polls (poll, key_state, poll_state, election_id, manifest, item)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6)"""
        self._run(statement, *states, election_id, manifest, item)

    def exists(self) -> bool:
        return bool(self._value("SELECT 1 FROM polls WHERE poll = ?1"))

    def states(self) -> tuple[str, str]:
        """The key's, and the poll's."""
        return self._row("SELECT key_state, poll_state FROM polls WHERE poll = ?1")

    def set_states(self, key_state: str, poll_state: str) -> None:
        statement = "UPDATE polls SET key_state = ?2, poll_state = ?3 WHERE poll = ?1"
        self._run(statement, key_state, poll_state)

    def item(self) -> int | None:
        """Of a meeting's agenda."""
        return self._value("SELECT item FROM polls WHERE poll = ?1")

    def election_id(self) -> bytes:
        return self._value("SELECT election_id FROM polls WHERE poll = ?1")

    def manifest(self) -> bytes:
        return self._value("SELECT manifest FROM polls WHERE poll = ?1")

    def set_manifest(self, manifest: bytes) -> None:
        self._run("UPDATE polls SET manifest = ?2 WHERE poll = ?1", manifest)

    def hours(self) -> tuple[float | None, float | None]:
        """When it opens and when it closes, in Unix seconds."""
        return self._row("SELECT opens_at, closes_at FROM polls WHERE poll = ?1")

    def set_hours(self, opens_at: float | None, closes_at: float | None) -> None:
        """In whole seconds. None leaves a time as it is."""
        statement = """
            UPDATE polls SET opens_at = ifnull(CAST(?2 AS INTEGER), opens_at),
            closes_at = ifnull(CAST(?3 AS INTEGER), closes_at) WHERE poll = ?1"""
        self._run(statement, opens_at, closes_at)


# What is noted of an attempt, each as JSON.
_Note = Literal["verdict", "restart", "certificate"]
_LATEST = "poll = ?1 AND attempt = (SELECT max(attempt) FROM attempts WHERE poll = ?1)"


class KeyTables(PollScope):
    def add_attempt(self, attempt: int, offer: bytes) -> None:
        self._run("INSERT INTO attempts (poll, attempt, offer) VALUES (?1, ?2, ?3)", attempt, offer)

    def offers(self) -> list[bytes]:
        """Each attempt's signed charter, from attempt 1 on."""
        return self._column("SELECT offer FROM attempts WHERE poll = ?1 ORDER BY attempt")

    def latest_offer(self) -> bytes:
        return self._value(f"SELECT offer FROM attempts WHERE {_LATEST}")

    def latest(self, note: _Note) -> str:
        """Empty if the latest attempt has none."""
        return self._value(f"SELECT {note} FROM attempts WHERE {_LATEST}") or ""

    def set_latest(self, note: _Note, text: str) -> None:
        self._run(f"UPDATE attempts SET {note} = ?2 WHERE {_LATEST}", text)

    def set_complaint(self, envelope: bytes) -> None:
        self._run(f"UPDATE attempts SET complaint = ?2 WHERE {_LATEST}", envelope)
