"""What each column of a table of ballots holds, going by its heading."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from ballotmesh.model.answers import Choice
from ballotmesh.model.imports.ballot_cells import mentions_spoiling
from ballotmesh.model.imports.marking import WRITE_IN, BallotNames, contest_entries, spellings_of
from ballotmesh.model.imports.ranks import rank_in
from ballotmesh.model.imports.rows import Row
from ballotmesh.model.manifest import Contest, Manifest
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import Names, fold_heading, nearest, quote

# What clerks and forms add. Any other unknown column might be a misspelt contest.
_NOTE = re.compile(
    r"(note|remark|comment)s?|time ?stamp|date|((start|completion|last modified) )?time"
    r"|batch|scanner|(user)?name|e ?mail( address)?"
)
_QUANTITY = re.compile(
    r"count|weight|quantity|qty\.?|shares|totals?|tally|sum|copies|freq(uency)?"
    r"|((number|no\.?|#) of |total )?(votes|ballots|papers)|(vote|ballot) (count|weight)"
)
_WRITTEN = re.compile(r"\bwrite ?ins?\b|\bother(\W*$| \(| name| candidate)")
_SEAT = re.compile(
    r"(?P<contest>.+?)[ .:,#(\[]+((seat|choice|vote) )?\d{1,4}"
    r"((st|nd|rd|th) (seat|choice|vote))?[)\]]?"
)
_NAME_LINE = re.compile(r"(write ?ins?|other)( name| candidate)?( #?\d+)?")
_AROUND_RANK = re.compile(r" for |[ .:,/#(\[\u2013\u2014-]+")
_BEFORE_CANDIDATE = re.compile(r"[:/(\[]| [-\u2013\u2014] ")
# Above any real heading. Longer cells are not taken apart, which is slow.
_HEADING_CHARACTERS = 600
_LIKENESS = 0.7
# Looking for likenesses is slow too.
_HEADINGS_COMPARED = 30


class Special(Enum):
    """The columns that belong to no contest, with their headings."""

    ID = ("ballot_id", "id", "ballot", "ballot no", "ballot no.", "ballot number")
    STYLE = ("style", "ballot_style")
    GROUP = ("group",)
    WEIGHT = ("weight",)
    SPOILED = ("spoiled", "spoilt")


class VoteColumn(NamedTuple):
    contest: Contest
    # What a tick here marks, or a number ranks. None if the cells hold names.
    choice: Choice | None = None
    # Which preference the names here are. 0 if each cell is a whole ranking, or holds marks.
    rank: int = 0
    # Whatever is here is a written name.
    is_name_line: bool = False


class Headings:
    """Those that no row of ballots could be taken for, and so not a candidate's bare name."""

    def __init__(self, manifest: Manifest, names: BallotNames, with_weights: bool) -> None:
        self._names = names
        self._ranked = [contest for contest in manifest.contests if contest.is_ranked]
        entries: list[tuple[str, str, Contest | Special]] = [*contest_entries(manifest, "name")]
        # A contest keeps its id and its name, whatever else they might mean.
        taken = {fold_heading(text) for entry in entries for text in entry[:2]}
        entries += (
            (key, title, contest)
            for key, title, contest in contest_entries(manifest, "title")
            if title and fold_heading(title) not in taken
        )
        entries += (
            (heading, heading, special)
            for special in Special
            for heading in special.value
            if fold_heading(heading) not in taken
            and (manifest.groups or special is not Special.GROUP)
            and (with_weights or special is not Special.WEIGHT)
        )
        self._whole = Names("a heading", entries, fold_heading)
        self.candidates = Names(
            "a candidate",
            (
                (f"{contest.id}: {selection.id}", text, VoteColumn(contest, selection.id))
                for contest in manifest.contests
                for selection in contest.selections
                for text in (*spellings_of(contest, selection), selection.id)
            ),
        )

    def __contains__(self, text: str) -> bool:
        return text in self._whole or bool(next(self._parts(text), None) or self._rank(text))

    def spellings(self) -> list[str]:
        return self._whole.spellings()

    def meaning(self, text: str, place: str) -> VoteColumn | Special | None:
        if text in self._whole:
            found = self._whole.find(text, place)
            return found if isinstance(found, Special) else VoteColumn(found)
        of_rank = self._rank(text)
        for vote, candidate in self._parts(text):
            if of_rank:
                cause = f"{quote(text)} could be a rank or a candidate; write it like '1st choice'"
                raise InputError(f"{cause}, or with the candidate's name", place=place)
            choice = self._names.choice(vote.contest, candidate, place) if candidate else None
            return vote._replace(choice=choice)
        if of_rank:
            return of_rank
        return self.candidates.find(text, place) if text in self.candidates else None

    def _parts(self, text: str) -> Iterator[tuple[VoteColumn, str]]:
        """Of "Committee [Cy Roy]" and the like. A seat's column, "Committee 2", names nobody."""
        if len(text) > _HEADING_CHARACTERS:
            return
        for mark in _BEFORE_CANDIDATE.finditer(text):
            rest = text[mark.end() :].strip()
            candidate = rest[:-1] if mark[0] in "([" else rest
            for contest in self._contests(text[: mark.start()]):
                if candidate in self._names.selections[contest.id] or (
                    contest.written_names and WRITE_IN.match(candidate)
                ):
                    yield VoteColumn(contest), candidate
                elif _NAME_LINE.fullmatch(fold_heading(candidate)) and _marks_names(contest):
                    yield VoteColumn(contest, is_name_line=True), ""
        if seat := _SEAT.fullmatch(fold_heading(text)):
            contests = self._contests(seat["contest"])
            yield from ((VoteColumn(contest), "") for contest in contests if not contest.is_ranked)

    def _rank(self, text: str) -> VoteColumn | None:
        """Of "Chair [1st choice]" and the like. With one ranked contest, "1st choice" is enough."""
        if not self._ranked or len(text) > _HEADING_CHARACTERS:
            return None
        if len(self._ranked) == 1 and any(map(str.isalpha, text)) and (rank := rank_in(text)):
            return VoteColumn(self._ranked[0], rank=rank)
        for mark in _AROUND_RANK.finditer(text):
            before, after = text[: mark.start()], text[mark.end() :]
            bare = after.rstrip(")]")
            for name, ordinal in ((before, bare), (after, before), (bare, before)):
                if rank := rank_in(ordinal):
                    # The name itself may end in what parts it from the rank.
                    for contest in self._contests(name) or self._contests(name + mark[0][0]):
                        return VoteColumn(contest, rank=rank) if contest.is_ranked else None
        return None

    def _contests(self, text: str) -> list[Contest]:
        found = self._whole.all(text.strip())
        return [found[0]] if len(found) == 1 and isinstance(found[0], Contest) else []


def _marks_names(contest: Contest) -> bool:
    """In a ranking, a name in a column of its own would have no rank."""
    return contest.written_names > 0 and not contest.is_ranked


class Columns:
    """By their numbers, counted from 0."""

    def __init__(self, header: Row, headings: Headings, manifest: Manifest) -> None:
        self.header = header
        self._manifest = manifest
        self.special: dict[Special, int] = {}
        self.votes: dict[int, VoteColumn] = {}
        self.notes: list[int] = []
        self.extra: list[int] = []
        seen: dict[VoteColumn | Special, int] = {}
        seats: Counter[str] = Counter()
        for column, heading in enumerate(header.cells):
            meaning = headings.meaning(heading, header.place(column)) if heading else None
            if meaning is None:
                if heading:
                    is_note = _NOTE.fullmatch(fold_heading(heading))
                    (self.notes if is_note else self.extra).append(column)
                continue
            first = seen.setdefault(meaning, column)
            if isinstance(meaning, VoteColumn) and meaning.is_name_line:
                pass
            elif isinstance(meaning, VoteColumn) and meaning.choice is None and not meaning.rank:
                seats[meaning.contest.id] += 1
                if seats[meaning.contest.id] > meaning.contest.limit:
                    raise self._repeat(first, column, ", and the contest has no further seat")
            elif first != column:
                raise self._repeat(first, column)
            if isinstance(meaning, Special):
                self.special[meaning] = column
            else:
                self.votes[column] = meaning
        for contest in manifest.contests:
            if contest.is_ranked:
                self._settle_ranks(contest)
        self.unread = sorted(self.notes + self.extra)
        self.contest_ids = frozenset(vote.contest.id for vote in self.votes.values())

    def of(self, contest: Contest) -> dict[int, VoteColumn]:
        return {column: vote for column, vote in self.votes.items() if vote.contest is contest}

    def _settle_ranks(self, contest: Contest) -> None:
        """A ranking has one shape. Under one heading again and again, the ranks are in order."""
        own = self.of(contest)
        shapes = {(vote.choice is None, bool(vote.rank)): column for column, vote in own.items()}
        if len(shapes) > 1:
            one, other, *_ = (quote(self.header.cell(column)) for column in shapes.values())
            raise InputError(
                f"{one} and {other} give the ranking in different ways; use one column, a column "
                "for each rank, or a column for each candidate",
                place=self.header.place(),
            )
        if (True, False) in shapes and len(own) > 1:
            self.votes |= {at: VoteColumn(contest, rank=rank) for rank, at in enumerate(own, 1)}
        ranks = {vote.rank for vote in own.values()}
        if lacking := set(range(1, max(ranks, default=0))) - ranks:
            cause = f"no column is headed as preference {min(lacking)} in {quote(contest.name)}"
            raise InputError(cause, place=self.header.place())

    def require_usable(self) -> None:
        for column in self.extra:
            if doubt := self._doubt(column):
                raise self.cannot_ignore(column, doubt, self.header.place(column))
        if not self.votes:
            first_name = quote(self._manifest.contests[0].name)
            cause = f"no column is headed by a contest, such as {first_name}"
            raise InputError(cause, place=self.header.place())

    def require_no_extra(self) -> None:
        if self.extra:
            named = "; ".join(quote(self.header.cell(column)) for column in self.extra)
            raise ExtraColumnsError(named, self.header.place())

    def candidates_without_column(self) -> list[str]:
        """In the contests that are marked by ticks alone."""
        marked = {(v.contest.id, v.choice) for v in self.votes.values() if not v.is_name_line}
        return [
            selection.label
            for contest in self._manifest.contests
            if contest.id in self.contest_ids and (contest.id, None) not in marked
            for selection in contest.selections
            if (contest.id, selection.id) not in marked
        ]

    def cannot_ignore(self, column: int, why: str, place: str) -> InputError:
        cause = (
            f"the column {quote(self.header.cell(column))} may hold votes {why}, so it cannot be "
            "ignored. Put any votes under their contest's heading, and then delete the column"
        )
        return InputError(cause, place=place)

    def _doubt(self, column: int) -> str:
        """Why an unknown heading may be over votes."""
        heading = self.header.cell(column)
        if _QUANTITY.fullmatch(fold_heading(heading)):
            return "(a row is always one ballot, so write a row for each)"
        if _WRITTEN.search(fold_heading(heading)):
            if any(contest.written_names for contest in self._manifest.contests):
                return "(a written name goes with its contest's votes, as 'write-in: NAME')"
            return "(a written name counts only as Write-in)"
        if mentions_spoiling(heading) or fold_heading(heading).rstrip("?") == "valid":
            return "(to spoil ballots, tick them in a column headed 'spoiled')"
        if column not in self.extra[:_HEADINGS_COMPARED]:
            return ""
        missing = [c for c in self._manifest.contests if c.id not in self.contest_ids]
        likely = [text for contest in missing for text in (contest.name, contest.id)]
        if any(vote.choice for vote in self.votes.values()):
            likely += (selection.name for contest in missing for selection in contest.selections)
            likely += self.candidates_without_column()
        match = nearest(heading, likely, _LIKENESS)
        return f"(did you mean {quote(match)}?)" if match else ""

    def _repeat(self, first: int, column: int, more: str = "") -> InputError:
        heading, earlier = quote(self.header.cell(column)), self.header.place(first)
        cause = f"{heading} repeats the heading in {earlier}{more}"
        return InputError(cause, place=self.header.place(column))


class ExtraColumnsError(InputError):
    """The officer may answer that the columns hold no votes."""

    def __init__(self, columns: str, place: str) -> None:
        cause = (
            f"columns that are not a contest, a candidate, ballot_id or style: {columns}. Mend "
            "the heading of any that holds votes. If none does, give --ignore-extra-columns."
        )
        super().__init__(cause, place=place)
        self.columns = columns
