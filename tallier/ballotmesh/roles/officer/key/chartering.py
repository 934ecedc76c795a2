"""Choosing the guardians and proposing the charter, at first or after a failed ceremony."""

import dataclasses
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from ballotmesh.boards import LastStatus, Mesh
from ballotmesh.boards.usb import check_name
from ballotmesh.protocol import Member, Terms
from ballotmesh.protocol.judge import Verdict
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.exports import write_charter_file
from ballotmesh.roles.officer.key.charter_checks import require_workable
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.spelling import fold, quote, suggestion

_SEARCH_S = 5
_SEARCH_BY_NAME_S = 30


def choose_roster(found: Sequence[LastStatus], names: Sequence[str] = ()) -> tuple[Member, ...]:
    """The named guardians in that order, or else all that were found."""
    if not found:
        raise BallotmeshError("no guardian answers. Switch them on, and run `ballotmesh doctor`.")
    by_name = {fold(last_status.status.name): last_status for last_status in found}
    bearers = Counter(fold(last_status.status.name) for last_status in found)
    roster = []
    for name in names or [last_status.status.name for last_status in found]:
        if fold(name) not in by_name:
            known = [last_status.status.name for last_status in found]
            raise BallotmeshError(f"no guardian {quote(name)} answers{suggestion(name, known)}")
        if bearers[fold(name)] > 1:
            raise BallotmeshError(f"two boards are called {quote(name)}. Enrol one under another.")
        status = by_name[fold(name)].status
        check_name(status.name)
        roster.append(Member(status.name, status.identity_key))
    return tuple(roster)


def require_unsurprising(election: Election, roster: Collection[Member]) -> None:
    """For a roster of whoever answered. It may not drop a silent guardian, or keep a cheat."""
    if election.phase is Phase.SETUP:
        return
    charter, remedy = election.charter, "or name each guardian with --guardian"
    if cheats := [n for n in proven_cheats(election.verdict) if charter.member(n) in roster]:
        raise BallotmeshError(
            f"the last attempt proved cheating by {charter.names(cheats)}. Switch off whoever "
            f"cheated, run `ballotmesh restart`, {remedy}."
        )
    if election.phase is Phase.CEREMONY and set(roster) < set(charter.terms.roster):
        silent = [n for n in charter.guardians if charter.member(n) not in roster]
        raise BallotmeshError(
            f"no answer from {charter.names(silent)}, so the charter stays as it is. To go on "
            f"with fewer, run `ballotmesh restart` with --without, {remedy}."
        )


def propose(election: Election, terms: Terms, seen: Iterable[LastStatus] = ()) -> Path:
    """Returns the file for the holders. Proposing the open charter again changes nothing.

    `seen` is what the boards have said of themselves.
    """
    with election.store.transaction():
        if election.phase is not Phase.CEREMONY or election.charter.terms != terms:
            require_workable(election, terms, seen)
            election.begin_attempt(terms)
    return write_charter_file(election)


def proven_cheats(verdict: Verdict | None) -> tuple[int, ...]:
    return verdict.culprits if verdict and verdict.proven else ()


def restart(
    election: Election, without: Collection[int] | None = None, quorum: int | None = None
) -> Path:
    """A new attempt with fresh keys. By default it leaves out whoever was proven to cheat.

    The quorum stays unless it is given, since lowering it weakens every ballot's secrecy.
    """
    with election.store.transaction():
        election.require("restart the ceremony", Phase.CEREMONY, Phase.VOID)
        charter, verdict = election.charter, election.verdict
        if without is None:
            without = proven_cheats(verdict)
        charter.require_guardians(without)
        roster = tuple(charter.member(g) for g in charter.guardians if g not in without)
        quorum = quorum or charter.terms.quorum
        terms = dataclasses.replace(charter.terms, roster=roster, quorum=quorum)
        require_workable(election, terms)
        election.begin_attempt(terms)
    return write_charter_file(election)


def search_roster(election: Election, mesh: Mesh, names: Sequence[str]) -> tuple[Member, ...]:
    roster = find_roster(mesh, names)
    if not names:
        require_unsurprising(election, roster)
    return roster


def find_roster(mesh: Mesh, names: Sequence[str]) -> tuple[Member, ...]:
    """The named guardians in that order, or else all that answer."""
    if wanted := set(map(fold, names)):
        mesh.survey(
            _SEARCH_BY_NAME_S, lambda: wanted <= {fold(g.status.name) for g in mesh.guardians()}
        )
    else:
        mesh.survey(_SEARCH_S)
    return choose_roster(mesh.guardians(), names)
