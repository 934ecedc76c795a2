"""Encrypts and casts many plaintext ballots: all of them, or none.

They are read twice: first to refuse them all if one is bad, and then to store them. Storing goes in
several transactions, so that a long import can resume. Until it has finished, the box cannot close.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ballotmesh.model.imports import read_rows
from ballotmesh.model.imports.ballots import fold_id
from ballotmesh.model.imports.marking import BallotRow
from ballotmesh.model.manifest import Manifest, PlainBallot
from ballotmesh.roles.officer.election import Election, Phase
from ballotmesh.roles.officer.intake.batch_key import batch_key, set_id_key_aside
from ballotmesh.roles.officer.intake.paper import require_paper_check_ins, require_room_for_paper
from ballotmesh.roles.officer.intake.repeats import DoubtError, Placement, Placer
from ballotmesh.roles.officer.intake.survey import Seen, Survey
from ballotmesh.roles.officer.polling.box import BallotBox, new_device
from ballotmesh.store.election.batches import Batch
from ballotmesh.suites import BallotState, encrypt_all
from ballotmesh.support.errors import InputError
from ballotmesh.support.files import unreadable
from ballotmesh.support.limits import MIB
from ballotmesh.support.progress import Progress, unwatched
from ballotmesh.support.spelling import quote
from ballotmesh.support.workers import batches

_COMMIT_BYTES = 2 * MIB


@dataclass(frozen=True)
class Answers:
    """What the officer has said of her plaintext files."""

    # No ballot in them is in the box, whatever they look like.
    new_batch: bool = False
    # Their columns with unknown headings hold no votes.
    ignore_extra_columns: bool = False


NO_ANSWERS = Answers()


@dataclass(frozen=True)
class CastReport:
    added: int
    # Those that were in the box already.
    repeated: int
    # By contest id: how many ballots have too many marks there, and so count for no one.
    over_votes: dict[str, int]
    # What was read in a way that the file's author might not expect.
    notices: Sequence[str] = ()
    # For a file: the batches that it repeats, and the one that takes its other rows.
    repeats: Sequence[Batch] = ()
    batch: Batch | None = None

    def over_vote_notices(self, manifest: Manifest) -> list[str]:
        return [
            f"Over-votes in {quote(contest.name)}, which count for no one: {count:,}"
            for contest in manifest.contests
            if (count := self.over_votes.get(contest.id))
        ]


def cast_file(
    election: Election,
    path: Path,
    progress: Progress = unwatched,
    notify: Callable[[str], None] = lambda _message: None,
    answers: Answers = NO_ANSWERS,
) -> CastReport:
    with noting_refusal(election):
        report = PlaintextFiles(election, [path], progress, answers).cast()[path]
    for notice in report.notices:
        notify(notice)
    return report


@contextmanager
def noting_refusal(election: Election) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        note_refusal(election, error)
        raise


def note_refusal(election: Election, error: InputError) -> None:
    """A cause that has a place may quote a vote, so only the place is kept."""
    if isinstance(error, DoubtError):
        cause = "its ballots may be in the box already"
    elif error.place:
        cause = f"{error.place}: could not be cast"
    else:
        cause = " ".join(error.cause.split())
    BallotBox(election).note_refusal(Path(error.source).name, cause)


@dataclass(frozen=True)
class _File:
    path: Path
    modified_ns: int
    read: Callable[[], Iterator[BallotRow]]
    survey: Survey
    notices: list[str]


class PlaintextFiles:
    """Files that have been read once without a fault."""

    def __init__(
        self, election: Election, paths: Sequence[Path], progress: Progress, answers: Answers
    ) -> None:
        self._election, self._progress, self._answers = election, progress, answers
        # The shortest first, so that a sheet comes before what it has grown into.
        self._files = sorted(map(self._read, paths), key=lambda file: len(file.survey.rows))

    def check(self) -> dict[Path, CastReport]:
        """What `cast` would report, or raise. Nothing is stored."""
        with self._election.store.trial():
            return self._reports(self._place())

    def cast(self) -> dict[Path, CastReport]:
        election = self._election
        with election.exclusively():
            with election.store.transaction():
                placements = self._place()
            reports = self._reports(placements)
            for file, placement in zip(self._files, placements, strict=True):
                self._store(file, placement)
            with election.store.transaction():
                election.store.batches.finish_whole_ones()
        return reports

    def _read(self, path: Path) -> _File:
        election, manifest, notices = self._election, self._election.manifest, list[str]()
        key, id_key = batch_key(election), set_id_key_aside(election)
        require_paper_check_ins(election, str(path))
        try:
            modified_ns = path.stat().st_mtime_ns
        except OSError as error:
            raise unreadable(error, path) from None
        ignore = self._answers.ignore_extra_columns
        read = partial(read_rows, path, manifest, ignore_extra_columns=ignore, id_key=id_key)
        rows = read(notify=notices.append)
        survey = Survey(rows, str(path), manifest, self._progress, key, id_key)
        return _File(path, modified_ns, read, survey, notices)

    def _place(self) -> list[Placement]:
        self._election.require("take ballots", Phase.VOTING)
        self._election.store.batches.fold_labels(fold_id)
        placements = [
            Placer(self._election, file.survey, file.path, file.modified_ns).place(
                new_batch=self._answers.new_batch, is_alone=len(self._files) == 1
            )
            for file in self._files
        ]
        styles = {
            ballot_id: file.survey.rows[label].style_id
            for file, placement in zip(self._files, placements, strict=True)
            for label, (_, ballot_id) in placement.destinations.items()
        }
        names = ", ".join(dict.fromkeys(str(file.path) for file in self._files))
        require_room_for_paper(self._election, styles, names)
        return placements

    def _reports(self, placements: Sequence[Placement]) -> dict[Path, CastReport]:
        """A file that was named twice has one report, of both times."""
        box, reports, counted = self._election.store.box, dict[Path, CastReport](), set[str]()
        for file, placement in zip(self._files, placements, strict=True):
            ids = {ballot_id for _, ballot_id in placement.destinations.values()}
            added = sum(not box.source_of(ballot_id) for ballot_id in ids - counted)
            counted |= ids
            if earlier := reports.get(file.path):
                reports[file.path] = replace(earlier, repeated=earlier.repeated + len(ids))
            else:
                over_voted = _over_votes_in(file.survey)
                repeats, batch = placement.repeats, placement.batch
                report = CastReport(
                    added, len(ids) - added, over_voted, file.notices, repeats, batch
                )
                reports[file.path] = report
        return reports

    def _store(self, file: _File, placement: Placement) -> None:
        destinations = placement.destinations
        rows = {
            ballot_id: (batch.source, file.survey.rows[label])
            for label, (batch, ballot_id) in destinations.items()
        }
        again = file.survey.again(row.ballot for row in file.read())
        ballots = (replace(plain, id=destinations[label].ballot_id) for label, plain in again)
        _store(self._election, ballots, rows, file.survey.name, BallotState.CAST, self._progress)


def cast_ballots(
    election: Election,
    ballots: Callable[[], Iterable[PlainBallot]],
    name: str,
    progress: Progress = unwatched,
    state: BallotState = BallotState.CAST,
) -> CastReport:
    """For ballots that a program has made up, as in a rehearsal. They are no batch."""
    key, store = batch_key(election), election.store
    if state is BallotState.CAST:
        require_paper_check_ins(election, name)
    with election.exclusively():
        given = (BallotRow("", plain) for plain in ballots())
        survey = Survey(given, name, election.manifest, progress, key)
        source = f"made up {survey.rows_digest('', survey.rows).hex()}"
        rows = {seen.ballot_id: (source, seen) for seen in survey.rows.values()}
        with store.transaction():
            election.require("take ballots", Phase.VOTING)
            _count_missing(election, rows, name)
            if state is BallotState.CAST:
                styles = {ballot_id: seen.style_id for ballot_id, (_, seen) in rows.items()}
                require_room_for_paper(election, styles, name)
            store.imports.begin(source, name)
        again = (plain for _, plain in survey.again(ballots()))
        added = _store(election, again, rows, name, state, progress)
        store.imports.finish(source)
    return CastReport(added, len(rows) - added, _over_votes_in(survey))


def _over_votes_in(survey: Survey) -> dict[str, int]:
    return dict(Counter(contest for seen in survey.rows.values() for contest in seen.over_voted))


def _count_missing(election: Election, rows: Mapping[str, tuple[str, Seen]], name: str) -> int:
    box, missing = election.store.box, 0
    for ballot_id, (source, _) in rows.items():
        if (found := box.source_of(ballot_id)) not in (None, source):
            cause = "the box has a ballot with this id from elsewhere"
            raise InputError(cause, name, f"ballot {quote(ballot_id)}")
        missing += found is None
    return missing


def _store(
    election: Election,
    ballots: Iterable[PlainBallot],
    rows: Mapping[str, tuple[str, Seen]],
    name: str,
    state: BallotState,
    progress: Progress,
) -> int:
    """Stores those that are not in the box, and counts them. `rows` has each id's source."""
    box, done, count = BallotBox(election), 0, _count_missing(election, rows, name)
    if not count:
        return 0
    remaining = (plain for plain in ballots if not election.store.box.source_of(plain.id))
    code_seed = box.add_device(new_device("tallier"))
    encrypted = encrypt_all(election.scheme, remaining, code_seed, expected=count)
    progress("Encrypting the ballots", done, count)
    for some in batches(encrypted, lambda pair: len(pair[0].data), _COMMIT_BYTES):
        with election.store.transaction():
            for ballot, nonce in some:
                source, seen = rows[ballot.id]
                if state is BallotState.CAST:
                    box.deposit_paper(ballot, source)
                    election.store.batches.count_ballot(source, seen.over_voted)
                else:
                    box.deposit(ballot, state, source, nonce)
        done += len(some)
        progress("Encrypting the ballots", done, count)
    return count
