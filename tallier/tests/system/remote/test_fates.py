"""What the site's look-up says of ballots that were cast, and do not count."""

from collections import Counter

from helpers.elections import command
from helpers.phones import read_mailing

from ballotmesh.roles.officer.count.fates import fates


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


def test_a_withdrawn_batch_is_told_from_the_one_that_stands(town, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("style,Mayor\ninland,zoe\ninland,sean\n")
    command("cast", town.folder, sheet)
    command("withdraw", town.folder, 1, "--confirm", "withdraw")
    sheet.write_text("style,Mayor\ninland,zoe\n")
    command("cast", town.folder, sheet)
    assert Counter(fate for _, fate in fates(town)) == {"withdrawn": 2, "counted": 1}
