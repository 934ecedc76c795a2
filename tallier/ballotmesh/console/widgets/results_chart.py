"""Each contest's result, as bars and in words."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text
from textual.widgets import Static

from ballotmesh.console.text import bar, cell, counted, lines, plain
from ballotmesh.election import Results
from ballotmesh.election.results import ContestResult, Outcome

_WORDS = {Outcome.WINS: "WINS", Outcome.TIED: "TIED", Outcome.LOSES: ""}
_STYLES = {Outcome.WINS: "bold green", Outcome.TIED: "bold yellow", Outcome.LOSES: ""}
_FIGURES = " {:>9,} {:5.1f}%  {:<4}"
_FIGURE_COLUMNS = len(_FIGURES.format(0, 0, ""))
_MOST_NAME_COLUMNS = 28
_MOST_BAR_COLUMNS = 60
_LEAST_BAR_COLUMNS = 5


def contest_lines(result: ContestResult, name_columns: int, bar_columns: int) -> Iterator[Text]:
    contest = result.contest
    sizes = f" ({counted(contest.seats, 'seat')}; percent of {counted(result.ballots, 'ballot')})"
    yield Text.assemble(plain(contest.name, "bold"), sizes)
    for standing in result.standings:
        name = standing.selection.name
        if cell_len(name) > name_columns:
            # Two names may differ only at the end, so none is cut short.
            yield plain(f"  {name}")
            name = ""
        figures = _FIGURES.format(standing.votes, standing.percent, _WORDS[standing.outcome])
        measure = f" {bar(standing.percent / 100, bar_columns)}{figures}"
        yield Text.assemble("  ", cell(name, name_columns), (measure, _STYLES[standing.outcome]))
    if any(standing.outcome is Outcome.TIED for standing in result.standings):
        yield Text("  ! A tie. Your election's rules must settle it.")


def chart(results: Results, columns: int) -> Text:
    names = (standing.selection.name for r in results.contests for standing in r.standings)
    name_columns = min(max(map(cell_len, names)), _MOST_NAME_COLUMNS)
    room = columns - name_columns - _FIGURE_COLUMNS - 3
    bar_columns = max(min(room, _MOST_BAR_COLUMNS), _LEAST_BAR_COLUMNS)
    return Text("\n\n").join(
        lines(*contest_lines(result, name_columns, bar_columns)) for result in results.contests
    )


class ResultsChart(Static):
    _results: Results | None = None
    _columns = 0

    def show(self, results: Results) -> None:
        if (results, self.size.width) != (self._results, self._columns):
            self._results, self._columns = results, self.size.width
            self.update(chart(results, self._columns))

    def on_resize(self) -> None:
        if self._results:
            self.show(self._results)
