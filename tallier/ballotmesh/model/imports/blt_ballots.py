"""A BLT file as an election of its own, or as ballots for one of an election's contests."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from ballotmesh.model.answers import WRITTEN_PARTY, Answer
from ballotmesh.model.imports.blt import Blt
from ballotmesh.model.imports.marking import BallotRow, contest_entries
from ballotmesh.model.imports.ranks import Slip
from ballotmesh.model.manifest import (
    Contest,
    Draft,
    DraftCandidate,
    DraftContest,
    Manifest,
    PlainBallot,
    Style,
)
from ballotmesh.model.manifest.model import RANKED_METHODS, Method, Role
from ballotmesh.model.manifest.selection_roles import reads_as_reopening
from ballotmesh.support.errors import InputError, reading
from ballotmesh.support.schema import check_id
from ballotmesh.support.spelling import Names, counted, fold, quote


def blt_manifest(blt: Blt, method: Method = Method.SCOTTISH_STV) -> Manifest:
    """One contest, whose selections' ids are the file's numbers."""
    if method not in RANKED_METHODS:
        ranked = ", ".join(RANKED_METHODS)
        raise InputError(f"holds rankings, so its method must be one of {ranked}", blt.path)
    title, candidates = blt.title or blt.path.stem, blt.candidates[: _without_copies(blt)]
    contest = DraftContest(title, candidates, blt.seats, method=method, is_numbered=True)
    # Only a candidate can be withdrawn.
    reopening = {candidates[n - 1].name for n in _reopening(candidates) if n not in blt.withdrawn}
    others = {fold(one.name): one.name for one in candidates if one.name not in reopening}.values()
    if contest.problems() or any(map(reads_as_reopening, others)):
        # Whatever the file ranks can win, however it is worded.
        contest = replace(contest, roles=dict.fromkeys(others, Role.CANDIDATE))
    for problem in contest.problems(""):
        raise InputError(problem.cause, blt.path, problem.place.removeprefix(", "))
    return Draft(title, contests=[contest]).to_manifest(blt.path)


def blt_withdrawn(blt: Blt, manifest: Manifest) -> dict[str, frozenset[str]]:
    """The ids of the selections that the file marks as withdrawn, by their contest's."""
    contest, ids = _match(blt, manifest)
    withdrawn = frozenset(ids[number] for number in blt.withdrawn if number in ids)
    return {contest.id: withdrawn} if withdrawn else {}


def blt_rows(
    blt: Blt, manifest: Manifest, id_for_row: Callable[[int], str], notify: Callable[[str], None]
) -> Iterator[BallotRow]:
    """A line gives as many ballots as its count says. Their other contests are blank."""
    contest, ids = _match(blt, manifest)
    with reading(blt.path):
        style = _style_with(contest, manifest)
        for line in blt.lines:
            if line.id:
                check_id(line.id, line.place)
    for notice in _notices(blt, contest, style, ids.values()):
        notify(notice)
    alone = {number: frozenset([choice]) for number, choice in ids.items()}
    made = cut = too_long = 0
    for line in blt.lines:
        ranks = [kept for rank in line.ranks if (kept := [n for n in rank if n in ids])]
        if "=" in line.ranking and not contest.allows_equal_ranks:
            clear = next((at for at, rank in enumerate(ranks) if len(rank) > 1), len(ranks))
            cut, ranks = cut + (line.ballots if clear < len(ranks) else 0), ranks[:clear]
        too_long += line.ballots if sum(map(len, ranks)) > contest.limit else 0
        answer = Answer(
            tuple(alone[r[0]] if len(r) == 1 else frozenset(ids[n] for n in r) for r in ranks)
        )
        for copy in range(1, line.ballots + 1):
            made += 1
            ballot = PlainBallot(line.id or id_for_row(made), style.id, {}, {contest.id: answer})
            place = line.place if line.ballots == 1 else f"{line.place}, ballot {copy}"
            yield BallotRow(place, ballot, has_id=bool(line.id))
    if cut:
        notify(
            f"Ballots that rank candidates equally, which only the schulze method allows: {cut:,}. "
            "Each counts as far as its last clear preference."
        )
    if too_long:
        notify(f"Ballots in {quote(contest.name)} that {Slip.TOO_MANY}: {too_long:,}")


def _reopening(candidates: Sequence[DraftCandidate]) -> list[int]:
    """The numbers of those that re-open nominations. No written name does."""
    return [
        number
        for number, one in enumerate(candidates, 1)
        if reads_as_reopening(one.name) and one.party != WRITTEN_PARTY
    ]


def _without_copies(blt: Blt) -> int:
    """How many candidates come before the copies of "re-open nominations" that `publish` adds.

    The count adds them again, so they must stand just where it would put them.
    """
    count = len(blt.candidates)
    first, *copies = _reopening(blt.candidates) or [0]
    if not copies:
        return count
    together = f" {' '.join(map(str, (first, *copies)))} "
    rankings = (f" {line.ranking} ".replace(together, " ") for line in blt.lines)
    if copies != list(range(count - blt.seats + 2, count + 1)) or any(
        not set(together.split()).isdisjoint(ranking.replace("=", " ").split())
        for ranking in rankings
    ):
        cause = (
            f"{quote(blt.candidates[copies[0] - 1].label)} re-opens nominations, as candidate "
            f"{first} does. To count each like a candidate, call them 'RON 1', 'RON 2' and so on"
        )
        raise InputError(cause, blt.path, f"candidate {copies[0]}")
    return count - len(copies)


def _match(blt: Blt, manifest: Manifest) -> tuple[Contest, dict[int, str]]:
    """The one ranked contest that has the file's candidates, and their ids by their numbers."""
    fits, problems = [], []
    with reading(blt.path):
        for contest in manifest.contests:
            if contest.is_ranked:
                try:
                    fits.append((contest, _ids_in(contest, blt)))
                except InputError as problem:
                    problems.append(problem)
        if len(fits) > 1:
            named = {key for key, name, _ in contest_entries(manifest, "name") if name == blt.title}
            fits = [fit for fit in fits if fit[0].id in named]
            problems = [InputError("fits several contests; make its title the name of one")]
        if len(fits) == 1:
            return fits[0]
        if len(problems) == 1:
            raise problems[0]
        lacking = "none of its ranked contests has these candidates" if problems else "it has none"
        raise InputError(f"holds rankings for one of the election's contests, but {lacking}")


def _ids_in(contest: Contest, blt: Blt) -> dict[int, str]:
    """By name and never by number, since the file may list them in another order."""
    entries = ((one.label, name, one) for one in contest.selections for name in one.spellings)
    names, ids = Names(f"a choice in {quote(contest.name)}", entries), dict[int, str]()
    # However each words it.
    reopen = dict(zip(_reopening(blt.candidates), contest.with_role(Role.REOPEN), strict=False))
    for number, candidate in enumerate(blt.candidates[: _without_copies(blt)], 1):
        place = f"candidate {number}"
        text = candidate.label if candidate.label in names else candidate.name
        found = reopen.get(number) or names.find(text, place)
        if found.id in ids.values():
            raise InputError(f"{quote(candidate.name)} is listed twice", place=place)
        ids[number] = found.id
    return ids


def _style_with(contest: Contest, manifest: Manifest) -> Style:
    styles = [s for s in manifest.styles.values() if any(c.id == contest.id for c in s.contests)]
    if len(styles) != 1:
        cause = (
            f"does not say which group's ballots it holds, and several have {quote(contest.name)}"
        )
        raise InputError(f"{cause}; use a table, with a column for the group")
    for other in styles[0].contests:
        if other.turnout and other.id != contest.id:
            raise InputError(
                f"has no votes in {quote(other.name)}, where its ballots would count towards the "
                "turnout as blanks; use a table, with each voter's contests in one row"
            )
    return styles[0]


def _notices(blt: Blt, contest: Contest, style: Style, ids: Collection[str]) -> Sequence[str]:
    notices = []
    if absent := [quote(one.label) for one in contest.selections if one.id not in ids]:
        notices.append(f"Choices that the file lacks, and so have no votes: {', '.join(absent)}.")
    if blt.seats != contest.seats:
        seats = counted(blt.seats, "seat")
        notices.append(f"The file is for {seats}, and the count will be for {contest.seats}.")
    if blt.withdrawn:
        names = "; ".join(blt.candidates[number - 1].name for number in sorted(blt.withdrawn))
        notices.append(
            f"Marked as withdrawn in the file: {names}. Their preferences are cast as they stand, "
            "and are passed over only if the officer withdraws them from the count."
        )
    if len(style.contests) > 1:
        notices.append(f"These ballots are blank in every contest but {quote(contest.name)}.")
    return notices
