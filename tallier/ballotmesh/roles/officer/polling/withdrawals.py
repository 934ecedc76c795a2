"""What the record declares of ballots that the officer was given and that do not count."""

from ballotmesh.record.withdrawals import Withdrawals
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.polling.box import BallotBox


def withdrawals_of(election: Election) -> Withdrawals:
    return Withdrawals(
        BallotBox(election).withdrawn_batches(),
        election.database.value("SELECT count(*) FROM imports WHERE NOT finished"),
        election.database.value("SELECT sum(left_out) FROM salvages") or 0,
    )
