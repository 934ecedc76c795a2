"""From version 3, the first that was released, to version 4: the election becomes poll 1."""

# Before POLL_TABLES is edited for a version 5, this file must take its own copy.
from ballotmesh.store.election.schema import POLL_TABLES
from ballotmesh.store.roll.tables import FROM_FIRST_RELEASE

# These gain the poll's number as their first column, and are otherwise as they were.
_RENUMBERED = (
    *("devices", "ballots", "copy_keys", "chain_breaks", "refusals", "arrivals"),
    *("challenge_counts", "imports", "targets", "approvals", "shares", "wrong_shares"),
)
_REBUILT = (*_RENUMBERED, "attempts")
_FACT = "(SELECT value FROM facts WHERE name = '{}')".format
_MADE_UP_ID = "ballot-" + "[0-9a-f]" * 24

FROM_3_TO_4 = (
    *(f"ALTER TABLE {table} RENAME TO old_{table}" for table in _REBUILT),
    "DROP INDEX ballots_by_state",
    "DROP INDEX ballots_by_seed",
    *FROM_FIRST_RELEASE,
    *POLL_TABLES,
    f"""INSERT INTO polls (
            poll, key_state, poll_state, box_fingerprint, present, election_id, manifest)
        SELECT 1,
            CASE value WHEN 'setup' THEN 'no charter' WHEN 'ceremony' THEN 'ceremony'
                WHEN 'void' THEN 'void' ELSE 'live' END,
            CASE value WHEN 'voting' THEN 'open' WHEN 'closed' THEN 'closed'
                WHEN 'counted' THEN 'counted' ELSE 'not open' END,
            {_FACT("box fingerprint")}, {_FACT("present")}, {_FACT("election id")},
            {_FACT("manifest")}
        FROM facts WHERE name = 'phase'""",
    "INSERT INTO attempts SELECT 1, *, NULL, NULL FROM old_attempts",
    f"""UPDATE attempts SET certificate = {_FACT("certificate")}
        WHERE attempt = (SELECT max(attempt) FROM attempts)""",
    """DELETE FROM facts WHERE name IN (
        'phase', 'box fingerprint', 'present', 'election id', 'manifest', 'certificate')""",
    # Each table is dropped as soon as it is copied, so that the next one reuses its pages.
    "DROP TABLE old_attempts",
    *(
        statement
        for table in _RENUMBERED
        for statement in (
            f"INSERT INTO {table} SELECT 1, * FROM old_{table}",
            f"DROP TABLE old_{table}",
        )
    ),
    # Each plaintext import becomes a batch.
    f"""INSERT INTO batches (poll, batch, source, lacks_ids)
        SELECT 1, row_number() OVER (ORDER BY rowid), source,
            source IN (SELECT source FROM ballots WHERE id GLOB '{_MADE_UP_ID}')
        FROM imports WHERE source GLOB 'import *'
        AND (NOT finished OR source IN (SELECT source FROM ballots WHERE state = 1))""",
    """INSERT INTO batch_rows
        SELECT 1, id, batch, id FROM ballots CROSS JOIN batches USING (poll, source)
        WHERE state = 1""",
    """UPDATE batches SET stored = (
        SELECT count(*) FROM batch_rows WHERE poll = 1 AND batch = batches.batch)""",
    # With this key, or from the cause of a refusal, a backup could show a row's votes.
    """DELETE FROM facts WHERE name = 'ballot id key' AND NOT EXISTS (
        SELECT 1 FROM batches, polls WHERE poll_state = 'open')""",
    """UPDATE refusals SET cause = substr(cause, 1, instr(cause, ':')) || ' could not be cast'
        WHERE cause GLOB 'row [0-9]*:*' OR cause GLOB 'ballot [0-9]*:*'""",
)
