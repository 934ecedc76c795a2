"""Gives up a poll of a meeting for good, and tells the holders that its key may go."""

from ballotmesh.protocol.abandonment import Abandonment
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.file_names import ABANDONMENT_NAME, BOX_NAME, BOX_ZIP_NAME
from ballotmesh.roles.officer.intake.batch_key import destroy_keys
from ballotmesh.roles.officer.meeting import Meeting
from ballotmesh.roles.officer.states import GIVEN_UP, KeyEvent, PollEvent
from ballotmesh.support.errors import InputError
from ballotmesh.support.files import discard, write_durably

ABANDONING = (
    "It takes no more ballots, and those that it has are never counted. The minutes list it. "
    "Members vote again in a new poll, with the same codes."
)


def abandon(election: Election) -> None:
    """Running it again changes nothing."""
    require_poll_of_meeting(election)
    with election.exclusively():
        with election.store.transaction():
            if election.phase in (Phase.CEREMONY, Phase.VOID):
                election.advance(KeyEvent.GIVE_UP)
            elif election.phase not in GIVEN_UP:
                election.advance(PollEvent.ABANDON)
        destroy_keys(election)
        # So that no holder is asked to approve it.
        (election.files / BOX_ZIP_NAME).unlink(missing_ok=True)
        discard(election.files / BOX_NAME)
        _write_notice(election)


def require_poll_of_meeting(election: Election) -> None:
    if election.is_lone:
        cause = "holds a lone election. To give that up, have the holders run `ballotmesh wipe`."
        raise InputError(cause, election.folder)


def write_notices(meeting: Meeting) -> None:
    """Those that are missing. A ceremony that the officer gave up may still have left a key."""
    for number in meeting.polls_in(*GIVEN_UP):
        _write_notice(meeting.election(number))


def _write_notice(election: Election) -> None:
    if not (path := election.files / ABANDONMENT_NAME).exists():
        election.files.mkdir(exist_ok=True)
        write_durably(path, Abandonment.sign(election.charter, election.signer).to_bytes())
