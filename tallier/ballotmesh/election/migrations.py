"""The tables of an election's database."""

from ballotmesh.roll.book import ROLL_TABLES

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
)
