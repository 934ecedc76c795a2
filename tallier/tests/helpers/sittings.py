"""A meeting on host nodes, whose holders attend."""

from contextlib import ExitStack

from helpers.elections import PATIENT, referendum, votes
from helpers.host_boards import wait_until

from ballotmesh.apps.rehearsal import HostMesh, holders
from ballotmesh.apps.rehearsal.attending import AttendingHolder
from ballotmesh.boards import Board
from ballotmesh.protocol import PollRules, Terms
from ballotmesh.roles.holder.approving import approve_panel
from ballotmesh.roles.officer.count.decrypting import run_count, write_record
from ballotmesh.roles.officer.courier import Courier
from ballotmesh.roles.officer.intake.casting import cast_ballots
from ballotmesh.roles.officer.key.putting import put_item
from ballotmesh.roles.officer.meeting import Meeting
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.handover import close_and_pack
from ballotmesh.roles.officer.root_connection import RootConnection
from ballotmesh.support.progress import unwatched


class Sitting(ExitStack):
    """Three boards, any two of which can count. The officer listens to the mesh throughout."""

    def __init__(self, folder, *, approved=(1, 2, 3), rules=None, mesh=None, **terms):
        super().__init__()
        self.folder = folder
        self._options = approved, rules or PollRules(), mesh or {}, {"fewest_ballots": 2} | terms

    def __enter__(self):
        approved, rules, mesh, terms = self._options
        with ExitStack() as stack:
            self.boards = stack.enter_context(HostMesh(self.folder / "boards", 3, **mesh))
            self.roster = holders.enrol_boards(self.boards)
            self.meeting = stack.enter_context(Meeting.create(self.folder / "meeting", "AGM"))
            self.panel = self.meeting.set_panel(Terms(self.roster, 2, suite="p256", **terms), rules)
            for number in approved:
                with self.board(number) as board:
                    approve_panel(board, self.panel, holders.consent_to_anything)
            self._officer = stack.enter_context(ExitStack())
            self.restart_officer()
            self.push(stack.pop_all())
        return self

    def restart_officer(self):
        self._officer.close()
        self.courier = Courier(self.meeting.folder)
        root = RootConnection(self.boards.port(holders.ROOT), self.courier)
        self.root = self._officer.enter_context(root)

    def stop_officer(self):
        self._officer.close()

    def board(self, number):
        return Board(self.boards.port(number))

    def held(self, number):
        """The polls of a board that nobody attends."""
        with self.board(number) as board:
            return {poll.number: poll for poll in board.status().status.polls}

    def holder(self, number, **options):
        folder = self.folder / f"holder-{number}"
        return AttendingHolder(self.boards.port(number), folder, **options)

    def attend(self, number, **options):
        return self.enter_context(self.holder(number, **options))

    def open(self, *choices, ballot=None):
        item = self.meeting.agenda.add(ballot or referendum(), again=True)
        election = self.root.run(lambda *step: put_item(self.meeting, item, *step), PATIENT)
        BallotBox(election).open()
        if ballots := votes(election.manifest, *choices):
            cast_ballots(election, lambda: ballots, "ballots")
        return election

    def close_poll(self, *choices, ballot=None):
        election = self.open(*choices, ballot=ballot)
        close_and_pack(election, unwatched)
        return election

    def count(self, election, **options):
        results = self.root.run(lambda *step: run_count(election, *step, **options), PATIENT)
        write_record(election)
        return results


def said(holder, words):
    return any(words in line for line in list(holder.shown))


def until_said(holder, words):
    wait_until(lambda: said(holder, words))
