"""A meeting with a registrar and a roll, whose polls need no boards."""

from contextlib import contextmanager
from functools import partial

from helpers.known_meetings import KnownMeeting

from ballotmesh.apps.rehearsal.phone import Phone, read_mailing
from ballotmesh.model.manifest import motion_manifest
from ballotmesh.model.manifest.model import Role
from ballotmesh.record.verifier import verify_record
from ballotmesh.roles.officer.file_names import BOX_NAME
from ballotmesh.roles.officer.polling.closing import close_box
from ballotmesh.roles.officer.polling.closing_point import ask_to_close
from ballotmesh.roles.officer.polling.remote import RemoteBox
from ballotmesh.roles.officer.polling.roll_exchange import exchange
from ballotmesh.roles.registrar import Registrar
from ballotmesh.roles.registrar.attending import catch_up
from ballotmesh.roles.registrar.eligibility import ListOptions
from ballotmesh.roles.registrar.office import LETTERS_NAME

URL = "https://vote.example.org/"
# Each sum of weights is that of just one set of members.
MEMBERS = """Number,Name,Group,Shares
1,Ada,Owners,1
2,Bo,Owners,2
3,Cy,Owners,4
4,Di,Tenants,8
5,Ed,Tenants,16
"""
EQUALS = "Number,Name,Group\n1,Ada,Owners\n2,Bo,Owners\n3,Cy,Owners\n4,Di,Tenants\n5,Ed,Tenants\n"
FOR, AGAINST = Role.FOR, Role.AGAINST


class Association:
    def __init__(self, meeting, registrar):
        self.meeting, self.registrar, self.codes = meeting, registrar, {}

    def issue(self, members=MEMBERS, most_proxies=0, url=URL):
        path = self.meeting.folder.parent / "members.csv"
        path.write_text(members)
        options = ListOptions(accept_rare_weights=True)
        self.registrar.issue(self.meeting.panel_file, path, url, options=options)
        letters = read_mailing(self.registrar.folder / LETTERS_NAME)
        self.codes = {letter["Name"]: letter["voting_code"] for letter in letters}
        if most_proxies:
            self.registrar.allow_proxies(most_proxies)
        self.catch_up()

    def catch_up(self):
        """What `registrar attend` does each time round."""
        return catch_up(self.registrar, partial(exchange, self.meeting), lambda _news: None)

    def amend(self, step, *arguments):
        """`step` names a method of the registrar. The officer then takes the amendment."""
        answer = getattr(self.registrar, step)(*arguments)
        if step == "reissue":
            self.codes[arguments[0]] = next(read_mailing(answer))["voting_code"]
        self.catch_up()
        return answer

    def open(self, **terms):
        return self.meeting.open(motion_manifest("That the roof be mended.", **terms))

    def phone(self, poll, name):
        return Phone(poll.scheme, poll.certificate, self.codes[name])

    def entitlements(self, poll, name):
        return RemoteBox(poll).entitlements(self.phone(poll, name).signer.public_key)

    def vote(self, poll, name, role=FOR, proxy=0):
        return self.phone(poll, name).vote(RemoteBox(poll), marks(poll, role), proxy)

    def get_closing_point(self, poll):
        ask_to_close(poll)
        self.catch_up()

    def count(self, poll):
        """The votes for and against, and the roll's facts, as the verifier too finds them."""
        self.get_closing_point(poll)
        results = self.meeting.count(poll)
        report = verify_record(poll.files / "record", jobs=1)
        assert report.problems == []
        assert list(report.outcomes) == list(results.contests)
        [contest] = poll.manifest.contests
        votes = report.totals[contest.id]
        return *(votes[contest.with_role(role)[0].id] for role in (FOR, AGAINST)), results.roll

    def audit(self, poll):
        """Closes the box as it is, and returns the verifier's report."""
        close_box(poll)
        return verify_record(poll.files / BOX_NAME, closed_box=True, jobs=1)


def marks(poll, role=FOR):
    return {c.id: frozenset([c.with_role(role)[0].id]) for c in poll.manifest.contests}


@contextmanager
def association(folder, **terms):
    """With a panel, and no roll yet."""
    with (
        Registrar.create(folder / "office") as registrar,
        KnownMeeting(folder / "meeting", 2, 1, registrar_key=registrar.public_key, **terms) as held,
    ):
        yield Association(held, registrar)
