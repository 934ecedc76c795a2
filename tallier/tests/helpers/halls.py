"""A meeting with a registrar, a roll and a server, and no boards."""

import json
from contextlib import contextmanager

from helpers.associations import Association
from helpers.known_meetings import KnownMeeting
from helpers.paths import PROJECT
from helpers.societies import request

from ballotmesh.apps.rehearsal.phone import Phone, read_mailing
from ballotmesh.apps.server import Server, Settings
from ballotmesh.apps.server.meeting_api import member_digest
from ballotmesh.model.manifest import load_agenda, motion_manifest
from ballotmesh.protocol.roll.codes import signer_for
from ballotmesh.roles.registrar import Registrar
from ballotmesh.roles.registrar.office import LETTERS_NAME
from ballotmesh.support.documents import to_base64

ACCOUNTS, BEEHIVES, ELECTIONS = load_agenda(PROJECT / "examples/meeting.toml").items
MEMBERS = """Member no.,Name,Group,Weight
1,Ada Lund,East plots,2.5
2,Bo Ek,West plots,1
3,Cy Holm,West plots,2.5
4,Di Berg,East plots,1
"""


class Hall(Association):
    """Members go by their numbers."""

    def __init__(self, meeting, registrar, server):
        super().__init__(meeting, registrar)
        self.server = server

    def issue(self, members=MEMBERS):
        # It tells the registrar the groups.
        self.meeting.agenda.add(ELECTIONS)
        super().issue(members, most_proxies=2, url=self.server.url)

    def move(self, text="That we adjourn.", **rules):
        return self.meeting.open(motion_manifest(text, **rules))

    def letter(self, number):
        return list(read_mailing(self.registrar.folder / LETTERS_NAME))[number - 1]

    def link(self, number):
        return self.letter(number)["voting_link"]

    def phone(self, number, poll):
        return Phone(poll.scheme, poll.certificate, self.letter(number)["voting_code"])

    def seal(self, number, poll, counter=1):
        """That member's ballot for the first choice of a poll that is the same for everyone."""
        [style] = poll.manifest.styles.values()
        marks = {contest.id: frozenset([contest.selections[0].id]) for contest in style.contests}
        return self.phone(number, poll).seal(style.id, marks, counter)

    def question(self, number):
        panel = self.meeting.panel.digest
        signer = signer_for(self.letter(number)["voting_code"], panel)
        signature = signer.sign(member_digest(panel, signer.public_key))
        return {"credential": to_base64(signer.public_key), "signature": to_base64(signature)}

    def ask(self, route, question=None):
        """The status and the JSON."""
        method, body = ("POST", json.dumps(question)) if question else ("GET", None)
        return request(self.server, method, f"/api/{route}", body)[:2]

    def post(self, number, submission):
        """To the poll with that number. The status, and the receipt or the reason."""
        headers = {"Ballotmesh-Claim": submission.claim.to_line().strip()}
        path = f"/api/polls/{number}/ballot"
        status, answer, _ = request(self.server, "POST", path, submission.data, headers)
        return status, answer.get("reason", answer)


@contextmanager
def empty_hall(folder, guardians=3, quorum=2, **terms):
    """It is served already, and has no roll and no poll. The server has its own `Meeting`."""
    with Registrar.create(folder / "registrar") as registrar:
        terms |= {"registrar_key": registrar.public_key}
        with (
            KnownMeeting(folder / "meeting", guardians, quorum, **terms) as meeting,
            KnownMeeting(folder / "meeting") as served,
            Server(served, Settings(port=0), print) as server,
        ):
            yield Hall(meeting, registrar, server)
