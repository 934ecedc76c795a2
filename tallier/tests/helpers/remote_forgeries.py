"""Puts a ballot in the box past the roll, as an officer who edits the database can."""

from unittest import mock

from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.suites import BallotState
from ballotmesh.suites.base.ballot import VOTING_PAGE


def force(society, sealed, claim=None):
    if claim:
        society.election.roll.add_claim(claim)
    box = BallotBox(society.election)
    box.add_device(VOTING_PAGE)
    with mock.patch.object(BallotBox, "require_voter", return_value=None):
        box.deposit(sealed.ballot, BallotState.CAST, "forged")
