"""Voters in a booth, without a screen."""

from ballotmesh.record.verifier import verify_record
from ballotmesh.roles.booth import Admission
from ballotmesh.roles.booth.booth import Booth
from ballotmesh.roles.booth.lock import ClerkLock
from ballotmesh.roles.officer.file_names import BOX_NAME
from ballotmesh.roles.officer.polling.closing import close_box

CLERK_CODE = "731904"


def booth_on(store):
    return Booth(store, ClerkLock(CLERK_CODE))


def admit(booth, style_id=None):
    booth.unlock(CLERK_CODE)
    booth.release(Admission(style_id or next(iter(booth.store.scheme.manifest.styles))))


def encrypt(booth, choice=0):
    """Marks that choice in the first contest. Returns the ballot's code."""
    contest = booth.paper.style.contests[0]
    booth.paper.toggle(contest, contest.selections[choice])
    return booth.encrypt()


def vote(booth, choice=0):
    admit(booth)
    code = encrypt(booth, choice)
    booth.cast()
    return code


def closed_and_verified(election):
    close_box(election)
    report = verify_record(election.folder / BOX_NAME, closed_box=True, jobs=1)
    assert report.problems == []
    return report
