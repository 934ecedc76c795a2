"""`restart` as the officer types it, which she may do twice.

Each charter numbers its guardians from 1, so after `--without 2` that number is another
guardian's. The folder therefore remembers the last restart, and what has happened to it since.
"""

import dataclasses
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ballotmesh.boards import Mesh
from ballotmesh.protocol import Certificate, Charter
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.exports import write_charter_file
from ballotmesh.roles.officer.key.ceremony import run_ceremony
from ballotmesh.roles.officer.key.chartering import proven_cheats, restart
from ballotmesh.roles.officer.session import StalledError, WaitOptions
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import fold, quote, suggestion


@dataclass(frozen=True)
class _LastRestart:
    # The attempt that it began.
    attempt: int
    # The numbers that it was given, and those that its leavers had in the charter before.
    numbers: Sequence[int] = ()
    # Whom it and the restarts just before it left out.
    names: Sequence[str] = ()
    # Whether `ceremony` has been run on the attempt, and the guardians that it last stalled on.
    is_tried: bool = False
    stalled_on: Sequence[int] = ()


def restart_once(
    election: Election, without: Sequence[str] | None = None, quorum: int | None = None
) -> list[str]:
    """`without` has names and numbers. Returns sentences on what was done.

    Repeating the last restart changes nothing, until its attempt has been tried and has failed.
    """
    with election.store.transaction():
        election.require("restart the ceremony", Phase.CEREMONY, Phase.VOID)
        charter, last = election.charter, _last_restart(election)
        numbers, named = _read_guardians(charter, without or (), last.names)
        if without is None:
            named = set(proven_cheats(election.verdict))
        is_repeat = _repeats_numbers(election, last, numbers)
        leaving = sorted(named if is_repeat else named | numbers)
        has_failed = election.verdict is not None or (last.is_tried and not any(without or ()))
        if last.attempt and not (leaving or has_failed) and quorum in (None, charter.terms.quorum):
            write_charter_file(election)
            return [_already_begun(last), *_how_to_leave_out(charter, numbers)]
        restart(election, leaving, quorum)
        names = [*last.names, *(charter.member(number).name for number in leaving)]
        numbers_used = sorted(numbers.union(leaving))
        _remember(election, _LastRestart(election.charter.attempt, numbers_used, names))
    left_out = f", without {charter.names(leaving)}. The rest are numbered anew" if leaving else ""
    return [f"Attempt {charter.attempt + 1} has begun{left_out}."]


def try_ceremony(election: Election, mesh: Mesh, watch: WaitOptions) -> Certificate:
    """`run_ceremony`, with a note for `restart_once` of how it went."""
    _note_tried(election, ())
    try:
        return run_ceremony(election, mesh, watch)
    except StalledError as error:
        _note_tried(election, error.guardians)
        raise


def _note_tried(election: Election, stalled_on: Collection[int]) -> None:
    with election.store.transaction():
        last = _last_restart(election)
        _remember(election, dataclasses.replace(last, is_tried=True, stalled_on=list(stalled_on)))


def _read_guardians(
    charter: Charter, without: Sequence[str], gone: Sequence[str]
) -> tuple[set[int], set[int]]:
    """Those given by number, and those given by name. A name that is `gone` is passed over."""
    number_of = {fold(charter.member(number).name): number for number in charter.guardians}
    known = {*number_of, *map(fold, gone)}
    numbers: set[int] = set()
    named: set[int] = set()
    for text in without:
        # A name may have a comma in it.
        for part in map(str.strip, [text] if fold(text) in known else text.split(",")):
            if part.isdecimal() and len(part) <= 2:
                numbers.add(int(part))
            elif fold(part) in number_of:
                named.add(number_of[fold(part)])
            elif part and fold(part) not in known:
                hint = suggestion(part, (member.name for member in charter.terms.roster))
                raise InputError(f"the charter has no guardian {quote(part)}{hint}")
    return numbers, named


def _repeats_numbers(election: Election, last: _LastRestart, numbers: set[int]) -> bool:
    """Whether they are the last restart's. Raises if they may be either that charter's or this."""
    charter, verdict = election.charter, election.verdict
    blamed = set(verdict.culprits if verdict else last.stalled_on)
    # While no holder has approved, the ceremony stalls on all of them, which singles out nobody.
    is_blamed = numbers == blamed and blamed != set(charter.guardians)
    if is_blamed or numbers.isdisjoint(last.numbers):
        return False
    if numbers <= set(last.numbers) and verdict is None:
        return True
    charter.require_guardians(numbers)
    advice = " ".join(_how_to_leave_out(charter, numbers))
    raise InputError(f"the last restart numbered the guardians anew, so nothing was done. {advice}")


def _how_to_leave_out(charter: Charter, numbers: set[int]) -> list[str]:
    return [
        f"Guardian {number} is now {quote(charter.member(number).name)}: to leave that one out "
        "too, give --without the name."
        for number in sorted(numbers.intersection(charter.guardians))
    ]


def _already_begun(last: _LastRestart) -> str:
    without = f", without {', '.join(last.names)}" if last.names else ""
    return f"Nothing has changed: attempt {last.attempt} had already begun{without}."


def _last_restart(election: Election) -> _LastRestart:
    """Attempt 0 stands for none, as when the present charter came about in another way."""
    last = _LastRestart(**json.loads(election.store.key.latest("restart") or '{"attempt": 0}'))
    return last if last.attempt == election.charter.attempt else _LastRestart(0)


def _remember(election: Election, last: _LastRestart) -> None:
    election.store.key.set_latest("restart", json.dumps(dataclasses.asdict(last)))
