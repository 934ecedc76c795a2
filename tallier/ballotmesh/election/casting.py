"""Encrypts and casts many plaintext ballots: all of them, or none."""

import hmac
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from ballotmesh.ballots import BallotState, encrypt_all
from ballotmesh.ballots.workers import batches
from ballotmesh.election.box import BallotBox, new_device
from ballotmesh.election.folder import Election, Phase
from ballotmesh.errors import InputError
from ballotmesh.imports import is_made_up, over_voted_contests, read_ballots
from ballotmesh.limits import MIB
from ballotmesh.manifest import Manifest, PlainBallot
from ballotmesh.progress import Progress, unwatched
from ballotmesh.spelling import quote

_COMMIT_BYTES = 2 * MIB
_MARK_BYTES = 16
_CHANGED_SINCE = (
    "has changed since it was cast, and its rows have no ballot_id, so the same votes could count "
    "twice. Nothing was cast. Put only the new ballots in a file with a new name."
)


@dataclass(frozen=True)
class CastReport:
    added: int
    # Those that an earlier run on the same ballots put in the box.
    repeated: int
    # By contest id: how many ballots have too many marks there, and so count for no one.
    over_votes: dict[str, int]

    def over_vote_notices(self, manifest: Manifest) -> list[str]:
        return [
            f"Over-votes in {quote(contest.name)}, which count for no one: {count:,}"
            for contest in manifest.contests
            if (count := self.over_votes.get(contest.id))
        ]


def over_votes(election: Election) -> dict[str, int]:
    """By contest id: the plaintext ballots that count, and have too many marks there."""
    query = "SELECT contest_id, sum(count) FROM over_votes GROUP BY contest_id"
    return dict(election.database.rows(query))


def cast_file(
    election: Election,
    path: Path,
    progress: Progress = unwatched,
    notify: Callable[[str], None] = lambda _message: None,
) -> CastReport:
    notices: dict[str, None] = {}

    def ballots() -> Iterable[PlainBallot]:
        id_key = election.database.fact("ballot id key")
        return read_ballots(path, election.manifest, id_key=id_key, notify=notices.setdefault)

    try:
        if _sources_cast_from(election, path):
            survey_files(election, [path], progress)
        report = cast_ballots(election, ballots, str(path), progress)
    except InputError as error:
        BallotBox(election).note_refusal(path.name, error.detail)
        raise
    for notice in notices:
        notify(notice)
    return report


def survey_files(
    election: Election,
    paths: Sequence[Path],
    progress: Progress = unwatched,
    notify: Callable[[str], None] = lambda _message: None,
) -> list[CastReport]:
    """What casting the files in turn would report, or raise. Nothing is stored."""
    id_key, reports = election.database.fact("ballot id key"), []
    sources: set[str] = set()
    path_of_id: dict[str, Path] = {}
    for path in paths:
        _require_no_roll(election, str(path))
        ids: list[str] = []
        ballots = read_ballots(path, election.manifest, id_key=id_key, notify=notify)
        survey = _Survey(election, _noting_ids(ballots, ids), str(path), progress)
        earlier = _sources_cast_from(election, path)
        if earlier and survey.source not in earlier and any(map(is_made_up, ids)):
            raise InputError(_CHANGED_SINCE, path)
        is_repeat = survey.source in sources
        for ballot_id in () if is_repeat else ids:
            if (other := path_of_id.setdefault(ballot_id, path)) != path:
                cause = f"{other} has a ballot with this id too, so nothing was cast"
                raise InputError(cause, path, f"ballot {quote(ballot_id)}")
        sources.add(survey.source)
        repeated = survey.total if is_repeat else survey.in_box
        reports.append(CastReport(survey.total - repeated, repeated, dict(survey.over_votes)))
    return reports


def _sources_cast_from(election: Election, path: Path) -> set[str]:
    imports = election.database.rows("SELECT source, name FROM imports")
    return {source for source, name in imports if Path(name).resolve() == path.resolve()}


def _noting_ids(ballots: Iterable[PlainBallot], ids: list[str]) -> Iterator[PlainBallot]:
    for plain in ballots:
        ids.append(plain.id)
        yield plain


def cast_ballots(
    election: Election,
    ballots: Callable[[], Iterable[PlainBallot]],
    name: str,
    progress: Progress = unwatched,
    state: BallotState = BallotState.CAST,
) -> CastReport:
    """Reads the ballots twice: first to refuse them all if one is bad, and then to store them.

    Storing goes batch by batch, so that a long import can resume. Until it has finished, the box
    cannot close.
    """
    election.require("take ballots", Phase.VOTING)
    if state is BallotState.CAST:
        _require_no_roll(election, name)
    with election.exclusively():
        survey = _Survey(election, ballots(), name, progress)
        box, database = BallotBox(election), election.database
        fresh = survey.total - survey.in_box
        with database.transaction():
            election.require("take ballots", Phase.VOTING)
            database.run("INSERT OR REPLACE INTO imports VALUES (?, ?, 0)", survey.source, name)
        if fresh:
            remaining = (plain for plain in survey.again(ballots()) if not box.source_of(plain.id))
            _store(election, remaining, fresh, survey.source, state, progress)
        for pair in survey.over_votes.items() if state is BallotState.CAST else ():
            database.run("INSERT OR REPLACE INTO over_votes VALUES (?, ?, ?)", survey.source, *pair)
        database.run("UPDATE imports SET finished = 1 WHERE source = ?", survey.source)
    return CastReport(fresh, survey.in_box, dict(survey.over_votes))


def _require_no_roll(election: Election, name: str) -> None:
    if election.has_registrar:
        cause = (
            "holds ballots that name no voter. This election has a roll, so a ballot counts only "
            "if a member signed it on the voting page, or was checked in with it at a booth."
        )
        raise InputError(cause, name)


def _store(
    election: Election,
    ballots: Iterable[PlainBallot],
    count: int,
    source: str,
    state: BallotState,
    progress: Progress,
) -> None:
    box, done = BallotBox(election), 0
    code_seed = box.add_device(new_device("tallier"))
    encrypted = encrypt_all(election.scheme, ballots, code_seed, expected=count)
    progress("Encrypting the ballots", done, count)
    for batch in batches(encrypted, lambda pair: len(pair[0].data), _COMMIT_BYTES):
        with election.database.transaction():
            for ballot, nonce in batch:
                box.deposit(ballot, state, source, b"" if state is BallotState.CAST else nonce)
        done += len(batch)
        progress("Encrypting the ballots", done, count)


class _Survey:
    """The first reading. `source` names these very ballots without telling what they say."""

    def __init__(
        self, election: Election, ballots: Iterable[PlainBallot], name: str, progress: Progress
    ) -> None:
        self._key, self._name = election.database.fact("ballot id key"), name
        self._marks = bytearray()
        self.over_votes: Counter[str] = Counter()
        self.total = self.in_box = 0
        box, manifest = BallotBox(election), election.manifest
        earlier: dict[str, str] = {}
        for plain in ballots:
            self._marks += self._mark(plain)
            self.over_votes.update(contest.id for contest in over_voted_contests(manifest, plain))
            if source := box.source_of(plain.id):
                earlier.setdefault(source, plain.id)
                self.in_box += 1
            self.total += 1
            progress("Reading the ballots", self.total, 0)
        self.source = f"import {hmac.digest(self._key, self._marks, 'sha256').hex()}"
        earlier.pop(self.source, None)
        for ballot_id in earlier.values():
            cause = "the box has a ballot with this id from elsewhere, so nothing was cast"
            raise InputError(cause, name, f"ballot {quote(ballot_id)}")

    def _mark(self, plain: PlainBallot) -> bytes:
        marks = sorted((contest, sorted(ids)) for contest, ids in plain.marks.items() if ids)
        content = json.dumps([plain.id, plain.style_id, marks]).encode()
        return hmac.digest(self._key, content, "sha256")[:_MARK_BYTES]

    def again(self, ballots: Iterable[PlainBallot]) -> Iterator[PlainBallot]:
        """The second reading, held ballot by ballot against the first."""
        starts = range(0, len(self._marks), _MARK_BYTES)
        for start, plain in zip_longest(starts, ballots):
            if (
                start is None
                or plain is None
                or self._mark(plain) != self._marks[start : start + _MARK_BYTES]
            ):
                cause = "changed while it was being cast. Put it back as it was, and cast it again."
                raise InputError(cause, self._name)
            yield plain
