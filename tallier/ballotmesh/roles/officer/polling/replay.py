"""Gives a restored folder what a watcher's copy has and its backup lacked."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from ballotmesh.protocol.log import Entry, Head, Item, Kind, Witness
from ballotmesh.record.branches import Branch, Revotes, branches_of, signed_heads
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.polling.closing_point import ask_to_close, awaits_registrar
from ballotmesh.roles.officer.polling.log import PollLog, log_amendments
from ballotmesh.roles.officer.polling.restocking import Restocking
from ballotmesh.roles.officer.return_codes.keeping import notice_lost_ballots
from ballotmesh.roles.officer.states import PollEvent
from ballotmesh.support.errors import reading
from ballotmesh.support.progress import Progress, unwatched

# A restored log can give these up for the lost log's entries, and have them again afterwards.
_MOVABLE = (Kind.BREAK, Kind.ROLL)


class Replayed(NamedTuple):
    # Those that the folder did not have, and how many of them are paper ones.
    ballots: int = 0
    paper: int = 0
    # Paper ballots that the officer may have cast again since the restore, and so are not taken.
    paper_left_out: int = 0
    # Remote ballots whose voters have voted again since the restore.
    cast_again: int = 0
    # The watcher saw the poll close, so it is closed here too.
    is_closed: bool = False
    # The ballots that it lacks, if the poll was closed here already.
    too_late: int = 0
    # A watcher saw it abandoned. `refill` abandons it here too, unless it was counted here.
    is_abandoned: bool = False
    was_counted: bool = False


def replay(election: Election, *witnesses: Witness, progress: Progress = unwatched) -> Replayed:
    """All of it or nothing. Running it again changes nothing.

    Where it can, the log becomes the newest copy's, so that no head is orphaned. What the copies
    have of any other branch is logged anew. They are taken together, since one that saw the close
    would otherwise shut out the rest.
    """
    branches = [
        branch
        for witness in witnesses
        for branch in branches_of(witness, signed_heads(witness, election.certificate))
    ]
    branches.sort(key=lambda branch: (branch.head.era, branch.head.position), reverse=True)
    taken = _take(election, branches, progress)
    if any(branch.is_abandoned for branch in branches):
        was_counted = election.phase is Phase.COUNTED
        return Replayed(taken.ballots, is_abandoned=True, was_counted=was_counted)
    return taken


def _take(election: Election, branches: Sequence[Branch], progress: Progress) -> Replayed:
    with election.exclusively(), election.store.transaction():
        if all(_extends(election, branch.head) for branch in branches):
            return Replayed()
        if election.phase in (Phase.CLOSED, Phase.COUNTED):
            return Replayed(too_late=len(_lacking(election, branches)))
        election.require("take a watcher's ballots", Phase.READY, Phase.VOTING)
        election.require_roll("take a watcher's ballots")
        election.advance(PollEvent.OPEN)
        notice_lost_ballots(election, (item for branch in branches for _, item in branch.walk()))
        return _Replay(election, progress).run(branches)


def _lacking(election: Election, branches: Sequence[Branch]) -> set[bytes]:
    """The remote and booth ballots that would have been taken."""
    revotes = Revotes(branches)
    return {
        item.entry.subject
        for branch in branches
        for point, item in branch.walk()
        if item.entry.kind in (Kind.REMOTE, Kind.BOOTH)
        and not election.store.log.point_of(item.entry.subject)
        and not (item.claim and revotes.supersede(item.claim, point.era, election.roll))
    }


def _extends(election: Election, head: Head) -> bool:
    point = election.store.log.point_at(head.position)
    return point is not None and head.is_at(point)


class _Replay:
    def __init__(self, election: Election, progress: Progress) -> None:
        self._election, self._progress = election, progress
        self._log, self._stock = election.store.log, Restocking(election)
        self._needs_break = self._saw_close = False
        self._paper_left_out, self._cast_again = set[bytes](), set[bytes]()
        # With the log's own, which may be cut off: no two breaks may have one era.
        self._latest_era = self._log.last().era

    def run(self, branches: Sequence[Branch]) -> Replayed:
        election, log, revotes = self._election, self._log, Revotes(branches)
        # Or watchers would go on taking this log for an older one than theirs.
        self._needs_break = branches[0].head.era > self._latest_era
        self._latest_era = max(self._latest_era, branches[0].head.era)
        taken = next(filter(self._follow, branches), None)
        followed = log.last()
        for branch in branches:
            if branch is not taken and not _extends(election, branch.head):
                with reading(branch.witness.name):
                    self._merge(branch, revotes)
        self._withdraw(self._stock.unlogged_withdrawals())
        self._stock.finish()
        if awaits_registrar(election):
            ask_to_close(election)
        is_closed = self._saw_close and log.last() == followed
        # A later amendment in the place of the close that was signed would be a fork.
        if not is_closed or log.roll_entries() <= election.roll.in_force.last_entry()[0]:
            self._break()
            PollLog(election).catch_up()
        if is_closed:
            PollLog(election).close()
            election.advance(PollEvent.CLOSE)
        left_out = len(self._paper_left_out), len(self._cast_again)
        return Replayed(self._stock.ballots, self._stock.paper, *left_out, is_closed)

    def _follow(self, branch: Branch) -> bool:
        """Makes the log that branch's, unless it has ballots of its own that would be lost."""
        log, shared, has_news = self._log, 0, False
        for point, item in branch.walk():
            if point == log.point_at(point.position):
                shared = point.position
            else:
                has_news |= item.entry.kind is not Kind.BREAK
        if not has_news or any(entry.kind not in _MOVABLE for entry in log.entries(shared)):
            return False
        log.cut(shared)
        with reading(branch.witness.name):
            self._enter_all((item for at, item in branch.walk() if at.position > shared), branch)
        self._needs_break = True
        return True

    def _enter_all(self, items: Iterable[Item], branch: Branch) -> None:
        for kind, run in groupby(items, lambda item: item.entry.kind):
            if kind is Kind.CLOSE:
                self._saw_close = True
            elif kind is Kind.ABANDONMENT:
                continue
            elif kind is Kind.WITHDRAWAL:
                self._stock.withdraw([self._enter(item, branch).subject for item in run])
            else:
                for item in run:
                    self._stock.take(item)
                    self._enter(item, branch)

    def _enter(self, item: Item, branch: Branch) -> Entry:
        point = self._log.append(item.entry, item.at)
        self._progress("Taking the watcher's ballots", point.position, branch.head.position)
        return item.entry

    def _merge(self, branch: Branch, revotes: Revotes) -> None:
        book, withdrawn = self._election.roll, []
        self._break_at_fork(branch)
        for point, item in branch.walk():
            entry, claim = item.entry, item.claim
            if entry.kind is Kind.ROLL:
                self._stock.take(item)
            elif entry.kind is Kind.WITHDRAWAL:
                withdrawn.append(entry.subject)
            elif not entry.kind.is_ballot or self._log.point_of(entry.subject):
                continue
            elif entry.kind is Kind.PAPER:
                self._paper_left_out.add(entry.subject)
            elif claim and revotes.supersede(claim, point.era, book):
                self._cast_again.add(entry.subject)
            else:
                self._break()
                log_amendments(self._election.store)
                self._stock.take(item)
                self._log.append(entry, item.at)
        self._stock.withdraw(withdrawn)
        self._paper_left_out.difference_update(withdrawn)

    def _break_at_fork(self, branch: Branch) -> None:
        """A folder that was put back from a plain copy has forked, and needs a break there."""
        log, head = self._log, branch.head
        if head.orphaned_at(log.breaks()) is not None:
            return
        parting = (point for point, _ in branch.walk() if point != log.point_at(point.position))
        shared = min(next(parting, head).position - 1, log.last().position)
        self._needs_break &= shared < log.last().position
        log.break_after(shared, self._latest_era)

    def _withdraw(self, codes: Iterable[bytes]) -> None:
        for code in codes:
            self._break()
            self._log.append(Entry(Kind.WITHDRAWAL, code))

    def _break(self) -> None:
        """The lost folder may have had more than the watcher saw."""
        if self._needs_break:
            self._log.append_break(self._latest_era)
            self._needs_break = False
