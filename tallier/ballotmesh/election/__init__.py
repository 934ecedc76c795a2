"""The headless election API, of which the commands and the console are both thin views.

Every step stores what it has done as it goes, so it may be interrupted and run again.
"""

from ballotmesh.election.backup import back_up, restore
from ballotmesh.election.box import BallotBox
from ballotmesh.election.casting import cast_ballots, cast_file
from ballotmesh.election.ceremony import ComplaintError, run_ceremony
from ballotmesh.election.chartering import choose_roster, propose, restart
from ballotmesh.election.closing import close_box, pack_box, request_of
from ballotmesh.election.count import run_count, write_record
from ballotmesh.election.drill import run_drill
from ballotmesh.election.folder import Election, Phase
from ballotmesh.election.guidance import next_step
from ballotmesh.election.results import Results, results_of
from ballotmesh.election.watch import CancelledError, GuardianView, StalledError, Watch

__all__ = [
    "BallotBox",
    "CancelledError",
    "ComplaintError",
    "Election",
    "GuardianView",
    "Phase",
    "Results",
    "StalledError",
    "Watch",
    "back_up",
    "cast_ballots",
    "cast_file",
    "choose_roster",
    "close_box",
    "next_step",
    "pack_box",
    "propose",
    "request_of",
    "restart",
    "restore",
    "results_of",
    "run_ceremony",
    "run_count",
    "run_drill",
    "write_record",
]
