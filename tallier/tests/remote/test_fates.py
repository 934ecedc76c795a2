"""What the site's look-up says of a member's ballots."""

from ballotmesh.publishing.fates import fates
from ballotmesh.rehearsal.voters import read_mailing


def test_a_replaced_ballot_is_told_from_a_cancelled_one(society):
    ballots = [society.vote(member, counter=counter) for member in (1, 2, 3) for counter in (1, 2)]
    (letter,) = read_mailing(society.registrar.reissue("2"))
    society.registrar.revoke("3")
    society.hand_over()
    ballots.append(society.vote(2, code=letter["voting_code"]))
    told = dict(fates(society.election))
    assert [told[sealed.ballot.code] for sealed in ballots] == [
        *("replaced", "counted"),
        *("cancelled", "cancelled"),
        *("cancelled", "cancelled"),
        "counted",
    ]
    assert list(told) == sorted(told)
