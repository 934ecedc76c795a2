"""A meeting on host nodes, whose holders attend."""

from contextlib import ExitStack

from helpers.elections import PATIENT, referendum, votes
from helpers.host_boards import wait_until
from helpers.meetings import MeetingTrial

from ballotmesh.apps.rehearsal.attending import AttendingHolder
from ballotmesh.roles.officer.count.decrypting import run_count, write_record
from ballotmesh.roles.officer.courier import Courier
from ballotmesh.roles.officer.intake.casting import cast_ballots
from ballotmesh.roles.officer.key.putting import put_item
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.handover import close_and_pack
from ballotmesh.roles.officer.root_connection import RootConnection
from ballotmesh.support.progress import unwatched


class Sitting(MeetingTrial):
    """Three boards, any two of which can count. The officer listens to the mesh throughout."""

    TITLE = "AGM"

    def __init__(self, folder, **options):
        super().__init__(folder, **{"fewest_ballots": 2} | options)

    def __enter__(self):
        with ExitStack() as stack:
            stack.push(super().__enter__())
            self._officer = self.enter_context(ExitStack())
            self.restart_officer()
            stack.pop_all()
        return self

    def restart_officer(self):
        self._officer.close()
        self.courier = Courier(self.meeting.folder)
        self._connection = self._officer.enter_context(RootConnection(self.root, self.courier))

    def run(self, step):
        """`step` takes the mesh and the options for waiting."""
        return self._connection.run(step, PATIENT)

    def stop_officer(self):
        self._officer.close()

    def held(self, number):
        """The polls of a board that nobody attends."""
        return {poll.number: poll for poll in self.status(number).polls}

    def holder(self, number, **options):
        folder = self.folder / f"holder-{number}"
        return AttendingHolder(self.boards.port(number), folder, **options)

    def attend(self, number, **options):
        return self.enter_context(self.holder(number, **options))

    def open(self, *choices, ballot=None):
        item = self.meeting.agenda.add(ballot or referendum(), again=True)
        election = self.run(lambda *step: put_item(self.meeting, item, *step))
        BallotBox(election).open()
        if ballots := votes(election.manifest, *choices):
            cast_ballots(election, lambda: ballots, "ballots")
        return election

    def close_poll(self, *choices, ballot=None):
        election = self.open(*choices, ballot=ballot)
        close_and_pack(election, unwatched)
        return election

    def count(self, election, **options):
        results = self.run(lambda *step: run_count(election, *step, **options))
        write_record(election)
        return results


def said(holder, words):
    return any(words in line for line in list(holder.shown))


def until_said(holder, words):
    wait_until(lambda: said(holder, words))
