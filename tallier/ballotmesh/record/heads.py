"""Holds a box's log to the heads that watchers and voters were given."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ballotmesh.protocol import Certificate
from ballotmesh.protocol.log import Entry, Head, Item, Kind, Witness
from ballotmesh.protocol.log.facts import LogFacts, Orphan
from ballotmesh.protocol.roll.claims import Claim
from ballotmesh.record.branches import Branch, Revotes, branches_of, signed_heads
from ballotmesh.record.witnesses import HeldFork
from ballotmesh.store.ledger import Ledger
from ballotmesh.suites import BallotScheme, BallotState
from ballotmesh.suites.base.problems import CheckError
from ballotmesh.support.errors import InputError, reading

CHECK = "log-heads"
_HOW_TO_REOPEN = (
    "She lets a watcher copy the closed log, restores a backup from before the close with "
    "--watcher for both copies, and closes again"
)
_PROOF = "Keep it: it is proof against the officer"


def hold_to_heads(
    log: LogFacts,
    witnesses: Sequence[Witness],
    certificate: Certificate,
    scheme: BallotScheme,
    ledger: Ledger,
) -> LogFacts:
    """After the audit of the log. Raises CheckError, or InputError for a witness's own fault."""
    extended, covered = 0, (0, 0)
    orphans: list[Orphan] = []
    branches: list[Branch] = []
    for witness in witnesses:
        _refuse_fork(witness, certificate)
        orphans += _broken_promises(witness, certificate, log, ledger)
        orphaned = []
        for head in signed_heads(witness, certificate):
            if (ballots := ledger.log.ballots_up_to(head.point)) is not None:
                extended += head.position > 0
                covered = max(covered, (head.position, ballots))
            elif head.orphaned_at(log.breaks) is not None:
                orphaned.append(head)
            else:
                raise CheckError(CHECK, witness.name, _why_not_extended(head, log))
        branches += branches_of(witness, orphaned)
    revotes = Revotes(branches)
    bare = {branch.head.digest for branch in branches}
    for branch in branches:
        if branch.is_abandoned:
            detail = "the officer signed that this poll was abandoned, so it must not be counted"
            raise CheckError(CHECK, branch.witness.name, detail)
        bare.difference_update(point.digest for point, _ in branch.walk())
    for branch in branches:
        witness, head = branch.witness, branch.head
        at = head.orphaned_at(log.breaks) or 0
        with reading(witness.name):
            figures = _missing(branch, revotes, log, certificate, scheme, ledger)
        if head.digest in bare:
            own = len(list(witness.promised(certificate)))
            figures["unseen"] = head.position - max(at - 1, 0) - own
        orphans.append(Orphan(witness.name, branch.heads, head.position, at, **figures))
    return replace(
        log,
        witnesses=len(witnesses),
        heads=extended,
        covered_entries=covered[0],
        covered_ballots=covered[1],
        orphans=orphans,
    )


def require_of_poll(witnesses: Sequence[Witness], certificate: Certificate | None) -> None:
    for witness in witnesses:
        if certificate is None:
            detail = "this record has no guardians' signatures, so it cannot be held to that"
            raise CheckError("fingerprint", witness.name, detail)
        if not witness.is_of(certificate):
            raise InputError(
                "is of another election: the ballot box of this one did not sign that", witness.name
            )


def _refuse_fork(witness: Witness, certificate: Certificate) -> None:
    if isinstance(witness, HeldFork) and witness.heads(certificate):
        if not witness.fork.holds(certificate):
            raise InputError("proves no fork: it is damaged or forged", witness.name)
        detail = f"the officer signed two logs of this poll, with no break between them. {_PROOF}"
        raise CheckError(CHECK, witness.name, detail)


def _why_not_extended(head: Head, log: LogFacts) -> str:
    signed = f"the officer signed a log of {head.position:,} entries"
    if not log.entries:
        return f"{signed}, and this box has no log. {_PROOF}"
    if head.position > log.entries:
        return f"{signed}, and this box's has only {log.entries:,}. {_PROOF}"
    return f"{signed}, and this box's has dropped, changed or reordered some of them. {_PROOF}"


def _broken_promises(
    witness: Witness, certificate: Certificate, log: LogFacts, ledger: Ledger
) -> Iterator[Orphan]:
    """A receipt with a head is judged by that. One of the first release has none."""
    if next(iter(witness.heads(certificate)), None):
        return
    for code in witness.promised(certificate):
        if ledger.roll.claim(code):
            continue
        if not log.breaks:
            detail = f"the officer signed for its ballot, and this box lacks it. {_PROOF}"
            raise CheckError(CHECK, witness.name, detail)
        yield Orphan(witness.name, 0, 0, log.breaks[0].position, lost=1)


def _missing(
    branch: Branch,
    revotes: Revotes,
    log: LogFacts,
    certificate: Certificate,
    scheme: BallotScheme,
    ledger: Ledger,
) -> Counter[str]:
    """A break excuses only what nobody can give back, by the names of an orphan's figures."""
    witness, figures = branch.witness, Counter[str]()
    figures["lost"] = sum(not ledger.log.has_ballot(code) for code in witness.promised(certificate))
    owed, kept, roll_digest, saw_close = 0, 0, b"", False
    for point, item in branch.walk():
        entry, claim = item.entry, item.claim
        if not (is_kept := _is_in_box(item, ledger)):
            # The officer is not blamed for what a damaged copy cannot give back.
            item.require_whole(certificate, scheme, roll_digest)
        if is_kept or (claim and _was_sent_again(claim, ledger)):
            kept += entry.kind.is_ballot
        elif entry.kind is Kind.PAPER:
            figures["paper"] += 1
        elif claim and revotes.supersede(claim, point.era, ledger.roll):
            figures["cast_again"] += 1
        else:
            owed += 1
        roll_digest = entry.subject if entry.kind is Kind.ROLL else roll_digest
        saw_close = entry.kind is Kind.CLOSE
    if owed:
        detail = (
            f"it holds ballots or amendments of the roll that this box lacks ({owed:,}). A break "
            f"is no excuse, since the officer can take them from that copy. {_HOW_TO_REOPEN}"
        )
        raise CheckError(CHECK, witness.name, detail)
    if figures.total() and not log.breaks:
        detail = f"the officer signed for ballots that this box lacks, with no break. {_PROOF}"
        raise CheckError(CHECK, witness.name, detail)
    figures["after_close"] = (log.ballots - kept) * saw_close
    return figures


def _was_sent_again(claim: Claim, ledger: Ledger) -> bool:
    """Its voter may have proved the same ballot anew, which gives it another entry."""
    own = ledger.roll.claim(claim.ballot_code)
    return own is not None and (own.credential, own.grant) == (claim.credential, claim.grant)


def _is_in_box(item: Item, ledger: Ledger) -> bool:
    entry = item.entry
    if entry.kind is Kind.ROLL:
        return ledger.roll.chain.entry_digest(entry.number) == entry.subject
    if entry.kind is Kind.WITHDRAWAL:
        return ledger.state_of(entry.subject) is not BallotState.CAST
    if not entry.kind.is_ballot:
        return True
    claim = ledger.roll.claim(entry.subject)
    return ledger.log.has_ballot(entry.subject) and entry == Entry.of_ballot(
        entry.kind, entry.subject, ledger.log.digest_of(entry.subject), claim
    )
