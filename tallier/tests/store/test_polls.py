"""Two polls in one database, given the very same ids, codes and sources."""

import re
from contextlib import closing
from types import SimpleNamespace

import pytest
from helpers.elections import referendum

from ballotmesh.groups.elements import Ciphertext
from ballotmesh.protocol.roll.claims import Claim
from ballotmesh.protocol.roll.entries import Amendment, Change, Enrolment, Heading
from ballotmesh.protocol.roll.scope import RollScope
from ballotmesh.store.election import ElectionStore
from ballotmesh.store.election.batches import BatchFile
from ballotmesh.suites import BallotState, Device, Proof, Share, Target

CAST, CHALLENGED, WITHHELD = BallotState
MANIFEST = referendum()
MEMBER, CODE = bytes(32), b"a" * 32
BATCH = SimpleNamespace(number=1)


def ballot(name):
    code = name.encode().ljust(32, name.encode()[:1])
    return SimpleNamespace(id=name, code=code, code_seed=b"seed", data=code, copy_keys=[code])


@pytest.fixture
def polls(tmp_path):
    path = tmp_path / "election.sqlite"
    with (
        closing(ElectionStore(path, 1, create=True)) as first,
        closing(ElectionStore(path, 2)) as second,
    ):
        for store in (first, second):
            store.poll.add(("no charter", "not open"), b"id", b"manifest")
        first.roll.chain.begin(Heading(bytes(32), 1, bytes(32)))
        first.roll.chain.enrol(Enrolment(MEMBER, next(iter(MANIFEST.styles))))
        for store in (first, second):
            store.database.run("PRAGMA synchronous = OFF")
        yield first, second


def fill(store):
    """Uses every method that writes a poll's rows."""
    store.poll.set_states("live", "open")
    store.poll.set_manifest(b"another")
    store.poll.set_hours(1, 2)
    store.key.add_attempt(1, b"offer")
    store.key.set_latest("verdict", "{}")
    store.key.set_complaint(b"complaint")
    store.box.add_device(b"device", Device(1, 2, 3, "hall"))
    store.box.add_break(b"seed")
    store.box.add_refusal("file", "bad", 1)
    store.box.add_refusal("file", "worse", 1)
    store.roll.add_claim(Claim(MEMBER, 1, CODE, bytes(64), bytes(64)))
    store.box.add(ballot("a"), WITHHELD, "page", b"")
    store.box.set_state(CODE, CAST)
    store.box.add(ballot("b"), CHALLENGED, "page", b"nonce")
    store.remote.add_arrival(CODE, 1, 5.0)
    store.remote.ask_to_close(b"claims")
    store.roll.add_paper_ballot(ballot("c").code, next(iter(MANIFEST.styles)))
    store.remote.count_challenge(MEMBER)
    for name in ("c", "d"):
        batch = store.batches.create(name, declared_new=False)
        store.imports.reopen(batch.source, name.upper())
        store.batches.add_rows(batch, {name.upper(): name}, True)
        store.batches.fold_labels(str.lower)
        store.batches.add_file(batch, BatchFile(name, 0, 1, b"", b"", b""))
        store.box.add(ballot(name), CAST, batch.source, b"")
        store.batches.count_ballot(batch.source, ["mayor"])
    store.batches.finish_whole_ones()
    store.batches.withdraw(batch)
    store.imports.begin("whole", "whole.zip")
    store.imports.finish("whole")
    store.imports.begin("part", "part.zip", 3)
    sum_ = Target(None, "mayor", "zoe", Ciphertext(b"pad", b"data"), 2)
    store.count.seal(b"fingerprint", [sum_, sum_._replace(ballot_id="b")])
    store.count.add_approval(1, b"signature")
    store.count.add_approval(2, b"signature")
    store.count.remove_approval(2)
    store.count.add_shares(0, [Share(1, 1, b"share", Proof(1, 2))])
    store.count.add_wrong_share(3, b"envelope")
    store.count.set_counts([2, 1], [1])


def readings(store):
    """Uses every method that reads a poll's rows. Times and random sources are left out."""
    poll, key, box, remote = store.poll, store.key, store.box, store.remote
    imports, batches, count, roll = store.imports, store.batches, store.count, store.roll
    return [
        *(poll.states(), poll.manifest(), poll.hours()),
        *(key.offers(), key.latest_offer(), key.latest("verdict")),
        *(box.devices(), box.code_and_state("a"), box.source_of("a"), box.id_with_copy_key(CODE)),
        *(box.has_code(CODE), box.has_follower(b"seed"), box.chain_breaks()),
        *(box.starts_chains(b"seed"), box.starts_chains(b"device")),
        *(box.total(), box.count(CAST), box.counts(), box.counts_from("page")),
        *(box.last_cast_from("page"), box.refusal_count(), [r.cause for r in box.refusals(9)]),
        *map(list, (box.ballots(), box.cast_data(), box.codes(), box.with_nonces())),
        *(remote.counter_of(CODE), remote.ballot_since(CODE, 0), remote.challenges_by(MEMBER)),
        *(imports.unfinished_names(), imports.finished_names(), imports.left_out_by_salvage()),
        *(list(map(str, batches.all())), batches.withdrawn_codes(), batches.files()),
        *(batches.rows_with(["c"]), batches.row_count(BATCH), batches.is_taken("c")),
        *(batches.over_votes(), count.box_fingerprint(), count.targets(), count.approvals()),
        *(count.shares_of(0), list(count.shares_given()), count.wrong_guardians()),
        *(count.present(), list(count.totals()), count.decrypted_ballots()),
        *(roll.claimant(CODE), roll.last_signed(MEMBER), list(roll.claim_lines())),
        *(roll.ballots_of(MEMBER), roll.latest_ballots_of(MEMBER), roll.facts(MANIFEST)),
        *(remote.claims_at_closing(), roll.claims_digest(), roll.paper_ballots()),
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_two_polls_do_not_see_each_others_rows(polls, order):
    one, other = polls[::order]
    empty = readings(other)
    fill(one)
    full = readings(one)
    assert [value for value, nothing in zip(full, empty, strict=True) if value == nothing] == []
    assert readings(other) == empty
    fill(other)
    assert readings(one) == readings(other) == full


def test_the_roll_and_the_officers_key_are_the_panels(polls):
    first, second = polls
    first.set_officer_seed_once(b"first")
    second.set_officer_seed_once(b"second")
    assert second.officer_seed() == b"first"
    fill(second)
    first.roll.chain.amend(
        Amendment(Change.REVOCATION, MEMBER), RollScope(b"", b"", None, MANIFEST)
    )
    assert second.roll.digest == first.roll.digest
    assert second.roll.ballots_of(MEMBER) == [(CODE, False, False)]


def test_every_statement_and_subquery_names_its_poll(polls):
    """One that did not would go unnoticed above wherever both polls hold the same values."""
    store, statements = polls[1], []
    query = "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE c.name = 'poll'"
    tables = "|".join(name for (name,) in store.database.rows(query))
    use = re.compile(rf"(?:FROM|UPDATE) (?:{tables})\b|JOIN claims")
    store.database.run("SELECT 1").connection.set_trace_callback(statements.append)
    fill(store)
    readings(store)
    assert len(list(filter(use.search, statements))) > 70
    unscoped = [one for one in statements if len(use.findall(one)) > one.count("poll = 2")]
    # The chain's closing points are meant to be those of every poll.
    assert [one.split()[:4] for one in unscoped] == [["SELECT", "digest", "FROM", "closings"]]


def test_a_ballot_costs_no_more_in_a_full_box(polls):
    """In SQLite's steps: a search that uses only the poll's number reads the whole box."""
    store, steps = polls[0], []
    box, remote, roll, batches = store.box, store.remote, store.roll, store.batches
    batch = batches.create("sheet", declared_new=False)

    def count_step():
        steps[-1] += 1

    with store.transaction():
        store.database.run("SELECT 1").connection.set_progress_handler(count_step, 1)
        for number in range(1, 300):
            steps.append(0)
            one = ballot(f"{number:03}x")
            assert not (box.code_and_state(one.id) or box.source_of(one.id))
            assert not (box.id_with_copy_key(one.code) or box.starts_chains(one.code))
            assert not (box.has_code(one.code) or box.has_follower(one.code))
            assert not (remote.counter_of(one.code) or remote.ballot_since(one.code, 0))
            assert not (roll.claimant(one.code) or roll.has_booth_ballot(MEMBER))
            assert not (batches.is_taken(one.id) or batches.rows_with([one.id]))
            assert not box.count(CHALLENGED)
            roll.add_claim(Claim(MEMBER, roll.last_counter(MEMBER) + 1, one.code))
            batches.add_rows(batch, {one.id: one.id}, False)
            box.add(one, CAST, batch.source, b"")
            box.set_state(roll.latest_ballots_of(MEMBER)[0][0], CAST)
            remote.add_arrival(one.code, number, 1.0)
            batches.count_ballot(batch.source, ["mayor"])
            box.add_refusal("file", "bad", 1_000)
    assert steps[-1] < 1.1 * steps[3]
