"""A ranked count laid out for reading, the same in every command, screen and page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ballotmesh.counting.outcome import Outcome, Status, Transfers
from ballotmesh.counting.rules.schulze import Matrix, Pairs
from ballotmesh.counting.rules.stages import Stage
from ballotmesh.counting.stage_wording import describe_stage, stage_heading
from ballotmesh.support import language
from ballotmesh.support.language import N_, _, pgettext

NON_TRANSFERABLE = N_("Non-transferable")
ELECTED, EXCLUDED, AHEAD = "elected", "excluded", "ahead"
# Meek's further four are in the JSON.
_MOST_PLACES = 5


@dataclass(frozen=True)
class Cell:
    text: str = ""
    mark: str = ""
    # The length of its bar, from 0 to 1, or None without one.
    share: float | None = None


@dataclass(frozen=True)
class Line:
    """One candidate at one stage."""

    label: str
    votes: Cell
    # Since the stage before, with its sign. Empty if there is none.
    change: str = ""
    # The length of the bar at the stage before.
    share_before: float = 0.0


@dataclass(frozen=True)
class StageTable:
    number: int
    heading: str
    quota: Cell
    # By runner. One who was excluded is there once more, with no votes.
    lines: Mapping[int, Line]
    non_transferable: Line
    sentences: Sequence[str]

    @property
    def all_lines(self) -> list[Line]:
        return [*self.lines.values(), self.non_transferable]


@dataclass(frozen=True)
class Grid:
    caption: str
    headings: Sequence[str]
    # Each has a label, and a cell for each heading.
    rows: Sequence[tuple[str, Sequence[Cell]]]

    def parts(self, columns: int) -> Iterator["Grid"]:
        """Each at most that wide, and without the rows that are empty in it."""
        for start in range(0, len(self.headings), columns):
            span = slice(start, start + columns)
            rows = [(label, c[span]) for label, c in self.rows if any(one.text for one in c[span])]
            yield replace(self, headings=self.headings[span], rows=rows)


def mark_word(mark: str) -> str:
    """For a cell's mark, or a standing's status. It follows a name or a figure."""
    return {
        # Translators: Each of these is a badge beside a choice, which may be of any gender.
        ELECTED: pgettext("badge", "elected"),
        EXCLUDED: pgettext("badge", "excluded"),
        AHEAD: pgettext("badge", "ahead"),
        Status.WINS: pgettext("badge", "wins"),
        Status.TIED: pgettext("badge", "tied"),
        Status.UNRESOLVED: pgettext("badge", "unresolved"),
        Status.REOPENS: pgettext("badge", "reopens"),
        Status.WITHDRAWN: pgettext("badge", "withdrawn"),
    }[mark]


def stage_tables(outcome: Outcome, places: int = _MOST_PLACES) -> list[StageTable]:
    """Figures are cut off after `places`. All bars have one scale."""
    if (transfers := outcome.transfers) is None:
        return []
    stages = transfers.stages
    longest = max(max(s.quota, s.non_transferable, *s.votes.values()) for s in stages)
    order = sorted(stages[0].votes, key=lambda runner: -stages[0].votes[runner])
    return [
        _stage_table(transfers, number, order, longest, places)
        for number in range(1, len(stages) + 1)
    ]


def _stage_table(
    transfers: Transfers, number: int, order: Sequence[int], longest: int, places: int
) -> StageTable:
    stage, before = transfers.stages[number - 1], transfers.stages[max(number - 2, 0)]
    amounts = (*stage.votes.values(), *before.votes.values())
    shown = places if any(amount % 10**transfers.places for amount in amounts) else 0

    def line(label: str, now: int, then: int, mark: str = "") -> Line:
        change = transfers.text(abs(now - then), shown)
        signed = "" if now == then else f"+{change}" if now > then else f"-{change}"
        votes = Cell(transfers.text(now, shown), mark, now / longest)
        return Line(label, votes, signed, then / longest)

    marks = _marks(transfers.stages[:number])
    lines = {
        runner: line(
            transfers.runners[runner].label,
            stage.votes.get(runner, 0),
            before.votes[runner],
            marks.get(runner, ""),
        )
        for runner in order
        if runner in before.votes
    }
    quota = transfers.text(stage.quota, places if stage.quota % 10**transfers.places else 0)
    return StageTable(
        number,
        stage_heading(transfers, number),
        Cell(quota, share=stage.quota / longest),
        lines,
        line(_(NON_TRANSFERABLE), stage.non_transferable, before.non_transferable),
        describe_stage(transfers, number),
    )


def _marks(stages: Sequence[Stage]) -> dict[int, str]:
    marks = {stage.excluded: EXCLUDED for stage in stages if stage.excluded is not None}
    return marks | {one: ELECTED for stage in stages for one in (*stage.elected, *stage.remaining)}


def overview(outcome: Outcome, places: int = _MOST_PLACES) -> list[Grid]:
    """The whole count at a glance. There is none if nothing was counted beyond the totals."""
    if outcome.pairs:
        return _pair_grids(outcome, outcome.pairs)
    if not (tables := stage_tables(outcome, places)) or outcome.transfers is None:
        return []
    rows = [
        (line.label, list(_cells_of(runner, tables, outcome.transfers.stages)))
        for runner, line in tables[0].lines.items()
    ]
    rows.append((_(NON_TRANSFERABLE), [table.non_transferable.votes for table in tables]))
    rows.append((_("Quota"), [table.quota for table in tables]))
    headings = [_("Stage %(stage)s", stage=table.number) for table in tables]
    return [Grid(_("The votes at each stage"), headings, rows)]


def _cells_of(runner: int, tables: Sequence[StageTable], stages: Sequence[Stage]) -> Iterator[Cell]:
    for table, stage in zip(tables, stages, strict=True):
        yield table.lines[runner].votes if runner in stage.votes else Cell()


def _pair_grids(outcome: Outcome, pairs: Pairs) -> list[Grid]:
    numbers = {choice.id: number for number, choice in enumerate(outcome.choices)}
    order = [numbers[key] for key in outcome.order]

    def cell(matrix: Matrix, one: int, other: int) -> Cell:
        if one == other:
            return Cell("-")
        votes, mark = matrix[one][other], AHEAD if matrix[one][other] > matrix[other][one] else ""
        return Cell(language.number(votes), mark, votes / (outcome.valid or 1))

    return [
        Grid(
            caption,
            # Translators: A column's heading, for the candidate in that place.
            [_("over %(place)s", place=place) for place in range(1, len(order) + 1)],
            [
                (f"{place}. {outcome.choices[one].label}", [cell(matrix, one, o) for o in order])
                for place, one in enumerate(order, 1)
            ],
        )
        for caption, matrix in (
            (_("Ballots that prefer each candidate over each other"), pairs.preferred),
            (
                _("The strongest path of wins from each to each other, which decides"),
                pairs.strength,
            ),
        )
    ]


def grid_lines(grid: Grid, width: int) -> Iterator[str]:
    """As text, with figures in at most `width` columns. Names come last, so need no measuring."""
    texts = (*grid.headings, *(cell.text for _label, cells in grid.rows for cell in cells))
    room = max(map(len, texts)) + 1
    yield f"{grid.caption} (* is ahead):"
    for part in grid.parts(max(width // (room + 1), 1)):
        yield " ".join(heading.rjust(room) for heading in part.headings)
        for label, cells in part.rows:
            figures = "".join(c.text.rjust(room) + ("*" if c.mark else " ") for c in cells)
            yield f"{figures} {label}"
