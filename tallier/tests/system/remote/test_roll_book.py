"""Which of a member's ballots counts, and what it costs to find out."""

import random
import secrets
import sqlite3
from contextlib import closing

import pytest
from helpers.elections import referendum

from ballotmesh.protocol.roll.claims import Claim
from ballotmesh.protocol.roll.entries import Amendment, Change, Enrolment, Heading
from ballotmesh.protocol.roll.scope import RollScope
from ballotmesh.store.roll import ROLL_TABLES, RollBook

MANIFEST = referendum()
SCOPE = RollScope(b"", b"", None, MANIFEST)
MEMBER = bytes(32)


class Box:
    """One member's ballots, settled after each event from the latest ones alone."""

    def __init__(self, database):
        for statement in (*ROLL_TABLES, "CREATE TABLE ballots (code BLOB PRIMARY KEY)"):
            database.execute(statement)
        self.database, self.key, self.counted, self.in_transit = database, MEMBER, set(), []
        self.from_booth = set()
        self.book = RollBook(
            lambda statement, *values: database.execute(statement, values), 1, keyed=False
        )
        self.book.chain.begin(Heading(bytes(32), 1, bytes(32)))
        self.book.chain.enrol(Enrolment(MEMBER, next(iter(MANIFEST.styles))))

    def vote(self):
        claim = Claim(self.key, self.book.last_counter(self.key) + 1, secrets.token_bytes(32))
        self.book.add_claim(claim)
        self.deposit(claim.ballot_code)

    def check_in(self):
        self.in_transit.append(secrets.token_bytes(32))
        self.from_booth.add(self.in_transit[-1])
        self.amend(Change.CHECK_IN, ballot_code=self.in_transit[-1])

    def reissue(self):
        successor = secrets.token_bytes(32)
        self.amend(Change.REISSUE, successor=successor)
        self.key = successor

    def amend(self, change, **details):
        self.book.chain.amend(Amendment(change, self.key, **details), SCOPE)
        self.settle()

    def deposit(self, code):
        self.database.execute("INSERT INTO ballots VALUES (?)", (code,))
        self.counted.add(code)
        self.settle()

    def settle(self):
        for code, _, counts in self.book.latest_ballots_of(MEMBER):
            (self.counted.add if counts else self.counted.discard)(code)

    def require_as_audited(self):
        ballots = self.book.ballots_of(MEMBER)
        assert self.counted == {code for code, _, counts in ballots if counts}
        assert self.book.has_booth_ballot(MEMBER) == any(
            one.code in self.from_booth for one in ballots
        )


@pytest.fixture
def box():
    with closing(sqlite3.connect(":memory:")) as database:
        yield Box(database)


@pytest.mark.parametrize("seed", range(20))
def test_the_latest_ballots_settle_a_box_as_all_of_them_would(box, seed):
    chance = random.Random(seed)
    for _ in range(60):
        chance.choices([box.vote, box.reissue, box.check_in], [20, 3, 1])[0]()
        box.require_as_audited()
        if box.in_transit and chance.random() < 0.1:
            box.deposit(box.in_transit.pop(chance.randrange(len(box.in_transit))))
            box.require_as_audited()
    box.amend(Change.REVOCATION)
    assert not box.counted


def test_the_thousandth_ballot_costs_about_what_the_first_did(box):
    steps = []

    def count_step():
        steps[-1] += 1

    box.database.set_progress_handler(count_step, 1)
    for _ in range(1_000):
        steps.append(0)
        assert not box.book.has_booth_ballot(MEMBER)
        box.vote()
    assert max(steps) < 1.5 * steps[0]
