"""The tables of an election's database."""

from ballotmesh.store.roll import ROLL_TABLES

# Step i takes a database from version i to i + 1. A released step is never edited.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE facts (name TEXT PRIMARY KEY, value BLOB NOT NULL)",
        """CREATE TABLE attempts (
            attempt INTEGER PRIMARY KEY, offer BLOB NOT NULL, complaint BLOB, verdict TEXT)""",
        "CREATE TABLE devices (first_code_seed BLOB PRIMARY KEY, description TEXT NOT NULL)",
        """CREATE TABLE ballots (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, code BLOB NOT NULL UNIQUE,
            code_seed BLOB NOT NULL, state INTEGER NOT NULL, source TEXT NOT NULL, nonce BLOB)""",
        "CREATE INDEX ballots_by_state ON ballots (state)",
        "CREATE INDEX ballots_by_seed ON ballots (code_seed)",
        """CREATE TABLE ballot_data (
            number INTEGER PRIMARY KEY REFERENCES ballots, data BLOB NOT NULL)""",
        """CREATE TABLE copy_keys (
            key BLOB PRIMARY KEY, number INTEGER NOT NULL REFERENCES ballots) WITHOUT ROWID""",
        """CREATE TABLE imports (
            source TEXT PRIMARY KEY, name TEXT NOT NULL, finished INTEGER NOT NULL)""",
        """CREATE TABLE refusals (
            number INTEGER PRIMARY KEY, at INTEGER NOT NULL, source TEXT NOT NULL,
            cause TEXT NOT NULL)""",
        """CREATE TABLE targets (
            number INTEGER PRIMARY KEY, ballot_id TEXT, contest_id TEXT NOT NULL,
            selection_id TEXT NOT NULL, pad BLOB NOT NULL, data BLOB NOT NULL,
            most INTEGER NOT NULL, count INTEGER)""",
        "CREATE TABLE approvals (guardian INTEGER PRIMARY KEY, signature BLOB NOT NULL)",
        """CREATE TABLE shares (
            target INTEGER, guardian INTEGER, dealer INTEGER, value BLOB NOT NULL,
            challenge BLOB NOT NULL, response BLOB NOT NULL,
            PRIMARY KEY (target, guardian, dealer))""",
        "CREATE TABLE wrong_shares (guardian INTEGER PRIMARY KEY, envelope BLOB NOT NULL)",
    ),
    ("CREATE TABLE chain_breaks (code_seed BLOB PRIMARY KEY)",),
    (
        *ROLL_TABLES,
        """CREATE TABLE arrivals (
            code BLOB PRIMARY KEY, counter INTEGER NOT NULL, at REAL NOT NULL) WITHOUT ROWID""",
        "CREATE TABLE challenge_counts (credential BLOB PRIMARY KEY, count INTEGER NOT NULL)",
    ),
    (
        """CREATE TABLE batches (
            number INTEGER PRIMARY KEY, source TEXT NOT NULL UNIQUE, lacks_ids INTEGER NOT NULL,
            stored INTEGER NOT NULL DEFAULT 0, declared_new INTEGER NOT NULL DEFAULT 0,
            withdrawn INTEGER NOT NULL DEFAULT 0)""",
        # A label is the id that the file gave, or else the row's number among those without one.
        """CREATE TABLE batch_rows (
            ballot_id TEXT PRIMARY KEY, batch INTEGER NOT NULL REFERENCES batches,
            label NOT NULL) WITHOUT ROWID""",
        "CREATE INDEX batch_rows_by_batch ON batch_rows (batch)",
        "CREATE INDEX batch_rows_by_label ON batch_rows (label)",
        """CREATE TABLE batch_files (
            batch INTEGER NOT NULL REFERENCES batches, path TEXT NOT NULL,
            modified_ns INTEGER NOT NULL, rows INTEGER NOT NULL, key_id BLOB NOT NULL,
            rows_digest BLOB NOT NULL, marks_digest BLOB NOT NULL)""",
        """CREATE TABLE over_votes (
            source TEXT, contest_id TEXT, count INTEGER NOT NULL,
            PRIMARY KEY (source, contest_id))""",
        "CREATE TABLE salvages (source TEXT PRIMARY KEY, left_out INTEGER NOT NULL)",
        # Each plaintext import becomes a batch. The pattern is that of a made-up id.
        f"""INSERT INTO batches (source, lacks_ids)
            SELECT source, source IN (
                SELECT source FROM ballots WHERE id GLOB 'ballot-{"[0-9a-f]" * 24}')
            FROM imports WHERE source GLOB 'import *'
            AND (NOT finished OR source IN (SELECT source FROM ballots WHERE state = 1))
            ORDER BY rowid""",
        """INSERT INTO batch_rows
            SELECT id, batches.number, id FROM ballots JOIN batches USING (source)
            WHERE state = 1""",
        "UPDATE batches SET stored = (SELECT count(*) FROM batch_rows WHERE batch = number)",
        # With this key, or from the cause of a refusal, a backup could show a row's votes.
        """DELETE FROM facts WHERE name = 'ballot id key' AND NOT EXISTS (
            SELECT 1 FROM batches, facts WHERE name = 'phase' AND value = 'voting')""",
        """UPDATE refusals SET cause = substr(cause, 1, instr(cause, ':')) || ' could not be cast'
            WHERE cause GLOB 'row [0-9]*:*' OR cause GLOB 'ballot [0-9]*:*'""",
    ),
)
