"""What a dishonest tallier can make with its own signing key and its own database."""

from ballotmesh.protocol import Request
from ballotmesh.protocol.wire import pb, seal
from ballotmesh.protocol.wire.digests import charter_digest
from ballotmesh.roles.officer.backup import back_up, restore
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.file_names import BOX_NAME
from ballotmesh.suites import Target


def offer_with(election, change):
    """The charter with any change at all, signed."""
    fields = pb.Charter.FromString(election.charter.offer.message.offer.SerializeToString())
    change(fields)
    return seal(pb.Message(charter=charter_digest(fields), offer=fields), election.signer)


def fork(election, folder):
    """A second folder that is the same election, so far."""
    back_up(election, folder.with_suffix(".backup"))
    restore(folder.with_suffix(".backup"), folder)
    return Election(folder)


def box_of(election):
    return election.folder / BOX_NAME


def one_voter(election):
    """The selections of the first cast ballot, dressed as totals."""
    data = election.store.database.value("SELECT data FROM ballot_data WHERE number = 1")
    contest = election.manifest.contests[0]
    ciphertexts = election.scheme.read(data).selections[contest.id]
    return [
        Target(None, contest.id, selection.id, ciphertext, 3)
        for selection, ciphertext in zip(contest.selections, ciphertexts, strict=True)
    ]


def request_with(honest, targets):
    """It still names the honest box."""
    return Request(honest.charter, targets, honest.fields.box_fingerprint, honest.fields.cast)
