"""A return-code card, read from the printed page as its member reads it."""

from dataclasses import dataclass

BLANK = "Left blank"
_TABLES = """(card) => Array.from(card.querySelectorAll("table.contest"), (table) => [
  table.querySelector("thead bdi").innerText,
  Array.from(table.querySelectorAll("tbody tr:has(td)"), (row) =>
    Array.from(row.cells, (cell) => cell.innerText.trim())),
])"""
_SHOWN = """() => Array.from(document.querySelectorAll("main table.codes"), (table) => [
  table.querySelector("caption span").innerText,
  Array.from(table.rows, (row) => Array.from(row.cells, (cell) => cell.innerText.trim())),
])"""


@dataclass
class Card:
    text: str
    # By contest and row, the code in each column.
    tables: dict[str, dict[str, list[str]]]

    def codes_for(self, meant, ballot):
        """What the page must show. `meant` has the names that she chose, in any contest."""
        codes = {}
        for contest, rows in self.tables.items():
            chosen = [name for name in rows if name in meant]
            count = f"Number of marks: {len(chosen)}" if chosen else BLANK
            codes[contest] = {row: rows[row][ballot - 1] for row in (*chosen, count) if row in rows}
        return codes


def read_cards(tab, folder):
    tab.open(folder / "cards-0001.html")
    reading = f"() => every('article').map((card) => [card.innerText, ({_TABLES})(card)])"
    return [
        Card(text, {name: {row: codes for row, *codes in rows} for name, rows in tables})
        for text, tables in tab.run(reading)
    ]


def codes_on(phone):
    """By contest and row, as `Card.codes_for`. Empty if the screen shows none."""
    return {name: dict(rows) for name, rows in phone.run(_SHOWN)}
