"""Writes the state diagrams of docs/protocol.md from the firmware's tables of transitions."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

_ROOT = Path(__file__).parents[2]
PAGE = _ROOT / "docs/protocol.md"
TABLES = _ROOT / "firmware/core/protocol"

_TABLE = re.compile(r"TRANSITIONS\[\] = \{\n(.*?)\n\};", re.DOTALL)
_ROW = re.compile(r"\{BM_[A-Z]+_(\w+), (\w+), BM_[A-Z]+_(\w+)\},")
_LABEL = re.compile(r"(BM_\w+_ON_\w+), +/\* (.*?) \*/")
_DIAGRAM = re.compile(r"```mermaid\n%% From (\w+\.c),.*?```", re.DOTALL)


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
    transitions = read_transitions(path)
    labels = dict(_LABEL.findall(path.with_suffix(".h").read_text()))
    # Mermaid draws only one arrow from a state to itself, so events share their arrow.
    arrows = defaultdict(list)
    for source, event, target in transitions:
        arrows[f"{source} --> {target}"].append(labels[event])
    lines = [
        "```mermaid",
        f"%% From {path.name}, by `make manual`.",
        "stateDiagram-v2",
        f"    [*] --> {transitions[0].source}",
        *(f"    {arrow}: {', or '.join(events)}" for arrow, events in arrows.items()),
        "```",
    ]
    return "\n".join(lines)


def page() -> str:
    return _DIAGRAM.sub(lambda found: diagram(TABLES / found[1]), PAGE.read_text())


if __name__ == "__main__":
    PAGE.write_text(page())
