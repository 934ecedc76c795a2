"""Draws the board's tables of transitions in docs/protocol.md, and the tallier's in states.md."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ballotmesh.roles.officer import states as officer

_ROOT = Path(__file__).parents[2]
PAGE = _ROOT / "docs/protocol.md"
OFFICER_PAGE = _ROOT / "docs/states.md"
TABLES = _ROOT / "firmware/core/protocol"

_TABLE = re.compile(r"TRANSITIONS\[\] = \{\n(.*?)\n\};", re.DOTALL)
_ROW = re.compile(r"\{BM_[A-Z]+_(\w+), (\w+), BM_[A-Z]+_(\w+)\},")
_LABEL = re.compile(r"(BM_\w+_ON_\w+), +/\* (.*?) \*/")
_DIAGRAM = re.compile(r"```mermaid\n%% From (\w+\.c),.*?```", re.DOTALL)
_OFFICER_DIAGRAM = re.compile(r"```mermaid\n%% From (\w+_TRANSITIONS),.*?```", re.DOTALL)
_PHASE_ROWS = re.compile(r"(?<=\| --- \| --- \| --- \|\n)(\|.*\n)*")


class Transition(NamedTuple):
    source: str
    event: str
    target: str


def read_transitions(path: Path) -> list[Transition]:
    """The first one's source is the initial state."""
    (table,) = _TABLE.findall(path.read_text())
    transitions = []
    for line in filter(None, map(str.strip, table.splitlines())):
        if not (row := _ROW.fullmatch(line)):
            raise ValueError(f"{path}: {line!r} is not of the form {{from, event, to}},")
        transitions.append(Transition(row[1].lower(), row[2], row[3].lower()))
    return transitions


def diagram(path: Path) -> str:
    labels = dict(_LABEL.findall(path.with_suffix(".h").read_text()))
    return _drawn(
        path.name, [row._replace(event=labels[row.event]) for row in read_transitions(path)]
    )


def page() -> str:
    return _DIAGRAM.sub(lambda found: diagram(TABLES / found[1]), PAGE.read_text())


def officer_page() -> str:
    text = _OFFICER_DIAGRAM.sub(lambda found: _officer_diagram(found[1]), OFFICER_PAGE.read_text())
    rows = (f"| {key} | {poll} | `{phase}` |\n" for (key, poll), phase in officer.PHASES.items())
    return _PHASE_ROWS.sub("".join(rows), text)


def _officer_diagram(table: str) -> str:
    rows = getattr(officer, table).items()
    return _drawn(
        table, [Transition(a.name.lower(), event, b.name.lower()) for (a, event), b in rows]
    )


def _drawn(origin: str, transitions: list[Transition]) -> str:
    # Mermaid draws only one arrow from a state to itself, so events share their arrow.
    arrows = defaultdict(list)
    for source, event, target in transitions:
        arrows[f"{source} --> {target}"].append(event)
    lines = [
        "```mermaid",
        f"%% From {origin}, by `make manual`.",
        "stateDiagram-v2",
        f"    [*] --> {transitions[0].source}",
        *(f"    {arrow}: {', or '.join(events)}" for arrow, events in arrows.items()),
        "```",
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page())
    OFFICER_PAGE.write_text(officer_page())
