"""Closes the ballot box, and writes it out for the holders to audit."""

import json
from pathlib import Path

from ballotmesh.groups.elements import Ciphertext
from ballotmesh.protocol import Request
from ballotmesh.protocol.wire.digests import NO_DIGEST
from ballotmesh.record.extensions import breaks_file, ceremony_file, nonces_file
from ballotmesh.record.packing import pack_record
from ballotmesh.record.roll_audit import roll_files
from ballotmesh.record.withdrawals import withdrawals_file
from ballotmesh.record.writer import RecordWriter
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.file_names import BOX_NAME as BOX_NAME
from ballotmesh.roles.officer.file_names import BOX_ZIP_NAME as BOX_ZIP_NAME
from ballotmesh.roles.officer.intake.batch_key import destroy_keys
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.withdrawals import withdrawals_of
from ballotmesh.suites import BallotState, BoxFacts, Device, Target
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.files import discard
from ballotmesh.support.progress import Progress, unwatched


def close_box(
    election: Election, progress: Progress = unwatched, *, despite_imports: bool = False
) -> Request:
    """No ballot is taken after this. Running it again writes the same box again."""
    database = election.database
    with election.exclusively():
        with database.transaction():
            election.require("close the poll", Phase.VOTING, Phase.CLOSED)
            name = database.value("SELECT name FROM imports WHERE NOT finished")
            if name is not None and election.phase is Phase.VOTING and not despite_imports:
                raise BallotmeshError(
                    f"only some of the ballots of {name} are in the box. Cast that file again to "
                    "finish it. If it is lost, `ballotmesh withdraw` a plaintext file's batch, or "
                    "close with --despite-imports to count the part. The record shows either."
                )
            election.enter(Phase.CLOSED)
        destroy_keys(election)
        write_box(election, progress)
    return request_of(election)


def pack_box(election: Election, progress: Progress = unwatched) -> Path:
    """The closed box as one file to give to the holders."""
    with election.exclusively():
        pack_record(election.folder / BOX_NAME, election.folder / BOX_ZIP_NAME, progress)
    return election.folder / BOX_ZIP_NAME


def box_fingerprint_of(election: Election) -> bytes | None:
    return election.box_fingerprint


def request_of(election: Election) -> Request:
    election.require("count", Phase.CLOSED, Phase.COUNTED)
    if (fingerprint := election.box_fingerprint) is None:
        raise BallotmeshError("closing was interrupted. Run `ballotmesh close` again.")
    query = (
        "SELECT ballot_id, contest_id, selection_id, pad, data, most FROM targets ORDER BY number"
    )
    targets = [
        Target(ballot_id, contest_id, selection_id, Ciphertext(pad, data), most)
        for ballot_id, contest_id, selection_id, pad, data, most in election.database.rows(query)
    ]
    cast = BallotBox(election).turnout().cast
    roll_digest = election.roll.digest or NO_DIGEST
    return Request(election.certificate.charter, targets, fingerprint, cast, roll_digest)


def write_box(election: Election, progress: Progress) -> Path:
    """The caller holds the folder's lock."""
    database, folder = election.database, election.folder / BOX_NAME
    discard(folder)
    total = database.value("SELECT count(*) FROM ballots")
    with RecordWriter(folder, election.scheme) as writer:
        for (description,) in database.rows("SELECT description FROM devices ORDER BY rowid"):
            writer.add_device(Device(**json.loads(description)))
        query = "SELECT data, state FROM ballots JOIN ballot_data USING (number) ORDER BY number"
        for done, (data, state) in enumerate(database.rows(query), 1):
            writer.add_ballot(data, BallotState(state))
            progress("Adding up the ballots", done, total)
        nonces = database.rows("SELECT id, nonce FROM ballots WHERE nonce NOT NULL ORDER BY code")
        writer.add_extra(*nonces_file(dict(nonces)))
        writer.add_extra(*ceremony_file(election.certificate))
        if breaks := BallotBox(election).chain_breaks():
            writer.add_extra(*breaks_file(breaks))
        if (withdrawals := withdrawals_of(election)).notes:
            writer.add_extra(*withdrawals_file(withdrawals))
        for name, data in roll_files(election.roll):
            writer.add_extra(name, data)
        _seal(election, writer.close_box())
    return folder


def _seal(election: Election, facts: BoxFacts) -> None:
    database = election.database
    with database.transaction():
        if sealed := election.box_fingerprint:
            if sealed != facts.fingerprint:
                raise BallotmeshError(f"{database.path}: the ballots have changed since the close")
            return
        for number, (*names, ciphertext, most) in enumerate(facts.targets):
            statement = "INSERT INTO targets VALUES (?, ?, ?, ?, ?, ?, ?, NULL)"
            database.run(statement, number, *names, *ciphertext, most)
        database.set_fact("box fingerprint", facts.fingerprint)
