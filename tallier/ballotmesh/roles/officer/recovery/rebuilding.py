"""Makes a folder from a closed box, or brings an older backup's up to date from it."""

import secrets
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from ballotmesh.protocol.mixing.listing import LISTING_NAME, Listing
from ballotmesh.protocol.mixing.mixed import Withdrawn, check_withdrawn
from ballotmesh.roles.officer.backup import write_public_files
from ballotmesh.roles.officer.election import DATABASE_NAME, Election, Phase
from ballotmesh.roles.officer.file_names import BOX_ZIP_NAME
from ballotmesh.roles.officer.intake.batch_key import destroy_keys
from ballotmesh.roles.officer.mixing.candidates import may_withdraw
from ballotmesh.roles.officer.mixing.taking import take_chain
from ballotmesh.roles.officer.polling.closing import pack_box, write_box
from ballotmesh.roles.officer.recovery.ballots import diverged, take_ballots
from ballotmesh.roles.officer.recovery.box_copy import BoxCopy
from ballotmesh.roles.officer.recovery.polls import poll_for
from ballotmesh.roles.officer.recovery.results import take_result
from ballotmesh.roles.officer.states import PollEvent
from ballotmesh.roles.officer.succession.keeping import adopt
from ballotmesh.store.election import LONE_POLL, ElectionStore
from ballotmesh.support import limits, system
from ballotmesh.support.errors import InputError, reading
from ballotmesh.support.files import read_bytes
from ballotmesh.support.progress import Progress

_COUNTED_TOO = "That record shows that it was counted all the same. Keep it, and tell the meeting."


class Rebuilt(NamedTuple):
    # None for a lone election.
    poll: int | None
    # The ballots that the folder did not have.
    added: int
    is_counted: bool
    # What the officer may have done since the copy was made, and must then do again.
    caution: str
    # The folder has it as abandoned, and so took none of its ballots.
    is_abandoned: bool = False


def rebuild(folder: Path, copy: BoxCopy, progress: Progress) -> Rebuilt:
    """All of the box or none of it. Running it again changes nothing.

    A new folder gets a new officer's key, which no board obeys yet.
    """
    charter = copy.certificate.charter
    if folder.is_file():
        raise InputError("is a file. Name the box first, and then the folder.", folder)
    system.make_database_folder(folder)
    with closing(
        ElectionStore(folder / DATABASE_NAME, charter.poll or LONE_POLL, create=True)
    ) as store:
        with store.transaction():
            store.set_officer_seed_once(secrets.token_bytes(32))
            election = poll_for(store, folder, copy.certificate, copy.scheme.manifest, copy.path)
            with reading(copy.path):
                adopt(election, copy.certificate.lineage)
            if election.phase is Phase.ABANDONED:
                caution = _COUNTED_TOO if copy.is_record else ""
                return Rebuilt(charter.poll, 0, copy.is_record, caution, is_abandoned=True)
            with election.exclusively():
                added = _close_like(election, copy, progress)
            _take_mix(election, copy, progress)
        destroy_keys(election)
        if election.phase is Phase.CLOSED:
            pack_box(election, progress)
        if copy.is_record:
            take_result(election, copy)
        rebuilt = Rebuilt(charter.poll, added, copy.is_record, _caution(election, copy))
    write_public_files(folder)
    return rebuilt


def _caution(election: Election, copy: BoxCopy) -> str:
    if may_withdraw(election):
        return (
            "The copy may be older than a candidate's withdrawal. Before the count, see that "
            "`ballotmesh status` names all who have withdrawn, and add any other with `ballotmesh "
            "withdraw-candidate`."
        )
    if copy.is_record and any(contest.written_names for contest in election.manifest.contests):
        return (
            "The copy may be older than a merge of written names. Before you publish, see that "
            "`ballotmesh merge` lists each merge."
        )
    return ""


def _close_like(election: Election, copy: BoxCopy, progress: Progress) -> int:
    added = 0
    if election.phase not in (Phase.CLOSED, Phase.COUNTED):
        election.advance(PollEvent.OPEN)
        added = take_ballots(election, copy, progress)
        election.advance(PollEvent.CLOSE)
    elif election.box_fingerprint is None:
        # It was closed from a watcher's copy, which has no challenged ballots.
        added = take_ballots(election, copy, progress)
    if election.phase is Phase.CLOSED:
        write_box(election, progress)
    roll = copy.extensions.roll
    if election.roll.digest != (roll.digest if roll else None):
        raise diverged(election, copy, "has a later roll than the box")
    if election.box_fingerprint != copy.facts.fingerprint:
        raise diverged(election, copy, "was closed with other ballots")
    return added


def _take_mix(election: Election, copy: BoxCopy, progress: Progress) -> None:
    """A finished mix is part of what holders approve, so it is never made anew."""
    chain, stored = copy.extensions.chain, election.store.mix
    if chain is None or election.phase is not Phase.CLOSED:
        return
    if chain.is_complete:
        take_chain(election, copy.source.path, progress)
    elif not stored.request_digest():
        stored.set_withdrawn(
            copy.extensions.withdrawn or _listed_beside(copy) or stored.withdrawn()
        )


def _listed_beside(copy: BoxCopy) -> Withdrawn:
    """The mesh brings a holder the withdrawn candidates apart from the box."""
    path = copy.path.parent / LISTING_NAME
    if copy.path.name != BOX_ZIP_NAME or not path.exists():
        return {}
    with reading(path):
        listing = Listing.from_bytes(read_bytes(path, limits.MAX_SMALL_RECORD_FILE_BYTES))
        check_withdrawn(copy.scheme.manifest, listing.withdrawn)
    return listing.withdrawn
