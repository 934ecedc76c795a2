"""The roll's schema. `entry` and `ended` are numbers of amendments."""

# As the first release wrote them.
FIRST_TABLES = (
    """CREATE TABLE roll_entries (
        number INTEGER PRIMARY KEY, change TEXT, digest BLOB NOT NULL, line BLOB NOT NULL)""",
    """CREATE TABLE credentials (
        key BLOB PRIMARY KEY, style TEXT NOT NULL, member BLOB NOT NULL, entry INTEGER NOT NULL,
        is_valid INTEGER NOT NULL) WITHOUT ROWID""",
    "CREATE INDEX credentials_by_member ON credentials (member)",
)
_LATER_TABLES = (
    "ALTER TABLE credentials ADD COLUMN weight INTEGER NOT NULL DEFAULT 1",
    "ALTER TABLE credentials ADD COLUMN ended INTEGER NOT NULL DEFAULT 0",
    "CREATE INDEX proxy_caps ON roll_entries (number) WHERE change = 'proxy-cap'",
    """CREATE TABLE grants (
        entry INTEGER PRIMARY KEY, member BLOB NOT NULL, holder BLOB NOT NULL,
        slip INTEGER NOT NULL, ended INTEGER)""",
    "CREATE INDEX grants_by_member ON grants (member)",
    "CREATE INDEX grants_by_holder ON grants (holder, slip)",
    # One on paper has no code.
    """CREATE TABLE check_ins (
        poll INTEGER NOT NULL, entry INTEGER PRIMARY KEY, member BLOB NOT NULL,
        holder BLOB NOT NULL, code BLOB, UNIQUE (poll, code))""",
    "CREATE INDEX check_ins_by_member ON check_ins (poll, member, code)",
    """CREATE TABLE closings (
        poll INTEGER PRIMARY KEY, entry INTEGER NOT NULL, claims_digest BLOB NOT NULL)""",
    """CREATE TABLE claims (
        poll INTEGER NOT NULL, code BLOB NOT NULL, credential BLOB NOT NULL REFERENCES credentials,
        granted INTEGER NOT NULL, counter INTEGER NOT NULL, line BLOB NOT NULL,
        PRIMARY KEY (poll, code), UNIQUE (poll, credential, granted, counter))""",
    """CREATE TABLE paper_ballots (
        poll INTEGER, code BLOB, style TEXT NOT NULL, PRIMARY KEY (poll, code)) WITHOUT ROWID""",
)
ROLL_TABLES = (*FIRST_TABLES, *_LATER_TABLES)

# That release had one poll, and kept a check-in as a claim whose counter was its entry.
FROM_FIRST_RELEASE = (
    "ALTER TABLE claims RENAME TO old_claims",
    *_LATER_TABLES,
    """INSERT INTO claims SELECT 1, code, credential, 0, counter, line FROM old_claims
        WHERE NOT in_booth ORDER BY rowid""",
    """INSERT INTO check_ins SELECT 1, counter, member, member, code
        FROM old_claims JOIN credentials ON key = credential WHERE in_booth""",
    "DROP TABLE old_claims",
)
