"""A row's ranking: in one cell, in a column for each rank, or in a column for each candidate."""

from collections.abc import Iterator, Mapping

from ballotmesh.model.answers import Answer, Choice
from ballotmesh.model.imports.ballot_cells import Choices, Tick, tick_of
from ballotmesh.model.imports.ballot_columns import VoteColumn
from ballotmesh.model.imports.marking import BallotNames
from ballotmesh.model.imports.ranks import Adjudicator, Slip, rank_in, says_unranked
from ballotmesh.model.imports.rows import Row
from ballotmesh.model.manifest import Contest
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import fold, quote

# So many lists, every one in the ballot's own order, were ticked and not ranked.
_LISTS_BEYOND_CHANCE = 12

_Numbered = list[tuple[int, Choice]]


class RankingReader:
    """For one contest of one table."""

    def __init__(
        self,
        contest: Contest,
        columns: Mapping[int, VoteColumn],
        names: BallotNames,
        choices: Choices,
    ) -> None:
        self._contest, self._columns, self._names, self._choices = contest, columns, names, choices
        self._adjudicator = Adjudicator()
        # Cells with several names, and no > between them.
        self._lists = self._lists_in_ballot_order = 0
        self._first_words = {
            fold(name).partition(" ")[0] for one in contest.selections for name in one.spellings
        }
        # Where the table's last rows begin to have numbers that are too high for ranks.
        self._totals_at, self._has_ranks = "", False

    def answer(self, row: Row, filled: list[int]) -> Answer:
        """`filled` are the contest's columns in which the row has something."""
        numbered: _Numbered = []
        ticked: list[tuple[int, Choice]] = []
        for column in filled:
            cell, place, vote = row.cell(column), row.place(column), self._columns[column]
            if says_unranked(cell) and (vote.choice or not self._may_be_name(cell)):
                continue
            if vote.choice is None:
                numbered += self._named(cell, vote.rank, place)
            elif number := rank_in(cell):
                numbered.append((number, vote.choice))
            elif (tick := tick_of(cell)) is None:
                cause = f"{quote(cell)} is not a rank; write 1 for the first preference, and so on"
                raise InputError(cause, place=place)
            elif tick is not Tick.NONE:
                ticked.append((column, vote.choice))
        if ticked and numbered:
            cause = "is a tick among numbers; write the rank that the voter meant, or nothing"
            raise InputError(cause, place=row.place(ticked[0][0]))
        self._watch_for_totals(numbered, row)
        if len(ticked) == 1:
            self._adjudicator.note(self._contest, Slip.LONE_TICK, row.place())
        numbered += ((1, choice) for _, choice in ticked)
        return self._adjudicator.answer(self._contest, numbered, row.place())

    def finish(self) -> Iterator[str]:
        """The notices, or a refusal that takes all the rows to see."""
        name = quote(self._contest.name)
        if self._totals_at:
            cause = (
                f"has numbers that are too high for ranks in {name}, and could be a sum; delete "
                "the row if it is no ballot, and otherwise move it up"
            )
            raise InputError(cause, place=self._totals_at)
        if self._lists_in_ballot_order == self._lists >= _LISTS_BEYOND_CHANCE:
            raise InputError(
                f"every cell of {name} lists its names in the ballot's own order, as a form does "
                "with tick boxes. If they are in order of preference, put > between them"
            )
        if self._lists:
            yield f"Lists of names in {name} were read in order of preference: {self._lists:,}"
        yield from self._adjudicator.notices()

    def _may_be_name(self, cell: str) -> bool:
        """As "None" may be short for "None of the above"."""
        return cell in self._names.selections[self._contest.id] or fold(cell) in self._first_words

    def _watch_for_totals(self, numbered: _Numbered, row: Row) -> None:
        most = len(self._contest.selections) + self._contest.written_names
        if sum(number > most for number, _ in numbered) < 2:
            self._totals_at, self._has_ranks = "", self._has_ranks or bool(numbered)
        elif self._has_ranks:
            self._totals_at = self._totals_at or row.place()

    def _named(self, cell: str, rank: int, place: str) -> _Numbered:
        is_name = rank and cell in self._names.selections[self._contest.id]
        parts = [cell] if is_name else self._choices.between_signs(cell, place)
        ranks = self._ranks(parts, place)
        texts = [text for level in ranks for text in level]
        found = iter(self._names.distinct_choices(self._contest, texts, place))
        numbered = [(number, next(found)) for number, level in enumerate(ranks, 1) for _ in level]
        if rank and len(ranks) > 1 and len(parts) > 1:
            cause = f"{quote(cell)} is a ranking, in the column of one rank"
            raise InputError(cause, place=place)
        if rank:
            return [(rank, choice) for _, choice in numbered]
        if len(ranks) > 1 and len(parts) == 1:
            last = len(self._contest.selections)
            order = [self._contest.positions.get(str(choice), last) for _, choice in numbered]
            self._lists += 1
            self._lists_in_ballot_order += order == sorted(order)
        return numbered

    def _ranks(self, parts: list[str], place: str) -> list[list[str]]:
        cell = "".join(parts)
        if len(parts) == 1:
            return [[text] for text in self._choices.split(cell, place)]
        ranks = [[parts[0].strip()]]
        for sign, text in zip(parts[1::2], parts[2::2], strict=True):
            ranks.append([*(ranks.pop() if sign == "=" else ()), text.strip()])
        while ranks and ranks[-1] == [""]:
            ranks.pop()
        for text in (text for level in ranks for text in level):
            if len(self._choices.split(text, place)) != 1:
                cause = f"{quote(cell)} must have exactly one name on each side of every > and ="
                raise InputError(cause, place=place)
        return [[self._choices.split(text, place)[0] for text in level] for level in ranks]
