"""The public file of a panel: what each holder approves, and what members' codes are bound to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ballotmesh.protocol import Panel
from ballotmesh.support import limits
from ballotmesh.support.documents import Document
from ballotmesh.support.errors import reading
from ballotmesh.support.files import read_bytes, write_durably
from ballotmesh.support.jsonfile import read_json
from ballotmesh.support.schema import Text


@dataclass(frozen=True)
class _PanelFile(Document):
    KIND = "panel"
    panel: bytes
    # Those that the agenda names. They are not signed, and only help to catch a misspelling.
    groups: list[Text] = field(default_factory=list)
    # The agenda's, the main one first. Nor are these, which only choose the letters' language.
    languages: list[Text] = field(default_factory=list)


def write_panel_file(
    path: Path, panel: Panel, groups: Iterable[str] = (), languages: Iterable[str] = ()
) -> None:
    write_durably(path, _PanelFile(panel.offer.envelope, list(groups), list(languages)).to_bytes())


def is_panel_file(path: Path) -> bool:
    value = read_json(path)
    return isinstance(value, dict) and value.get("format") == f"ballotmesh {_PanelFile.KIND}"


def read_panel_file(path: Path) -> tuple[Panel, list[str], list[str]]:
    """With the agenda's groups and its languages."""
    file = _PanelFile.from_bytes(read_bytes(path, limits.MIB), path)
    with reading(path):
        return Panel.read(file.panel), file.groups, file.languages[: limits.MAX_LANGUAGES]
