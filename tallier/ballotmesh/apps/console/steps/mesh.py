"""Step 2: the mesh as it is now."""

from collections.abc import Iterator

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import OptionList, Static

from ballotmesh.apps.console.steps.step import Step
from ballotmesh.apps.console.text import cell, counted, lines, plain
from ballotmesh.apps.rehearsal.interactive import has_rehearsal_boards
from ballotmesh.boards import LastStatus, Mesh
from ballotmesh.boards.health import cautions, fault_of, holding
from ballotmesh.boards.topology import Branch, lay_out
from ballotmesh.roles.officer.session import ABSENT_ADVICE

_REDRAW_S = 1.0
_FIGURES = "{:>7} {:>5} {:>11} {:>10}"
_FIGURE_HEADINGS = _FIGURES.format("Heard", "Loss", "Round trip", "Transfers")
_NAME_COLUMNS = 25
_FINGERPRINT_COLUMNS = 49
_GROUP_COLUMNS = 5


def _tree_prefix(is_last: tuple[bool, ...]) -> str:
    above = "".join("  " if last else "│ " for last in is_last[:-1])
    return above + ("└ " if is_last[-1] else "├ ") if is_last else ""


def _figures(mesh: Mesh, branch: Branch) -> str:
    quality, silent_s = mesh.link.quality(branch.address), branch.last_status.silent_for_s
    return _FIGURES.format(
        f"{silent_s:.0f} s" if silent_s < 120 else f"{silent_s / 60:.0f} min",
        f"{quality.loss:.0%}" if quality else "-",
        f"{quality.round_trip_ms:,} ms" if quality else "-",
        mesh.link.unsettled(branch.address),
    )


class MeshStep(Step):
    NAME = "mesh"
    LABEL = "Mesh"

    _branches: tuple[Branch, ...] = ()

    def compose(self) -> ComposeResult:
        yield Static(classes="lead")
        yield Static(id="headings")
        yield OptionList(compact=True)
        yield VerticalScroll(Static(id="board"), id="details")

    def on_mount(self) -> None:
        self.set_interval(_REDRAW_S, self.draw)

    def on_resize(self) -> None:
        self.draw()

    def take_focus(self) -> None:
        self.draw()
        self.query_one(OptionList).focus()

    def draw(self) -> None:
        if not self.display:
            return
        mesh, listing = self.backend.root.mesh, self.query_one(OptionList)
        chosen = self._chosen()
        self._branches = tuple(lay_out(mesh.statuses)) if mesh else ()
        self._announce()
        room = self.size.width - _NAME_COLUMNS - len(_FIGURE_HEADINGS) - 2
        # Whole groups of the fingerprint, as many as there is room for.
        width = min(max(room // _GROUP_COLUMNS, 1) * _GROUP_COLUMNS - 1, _FINGERPRINT_COLUMNS)
        headings = f"{'  Board':<{_NAME_COLUMNS}} {'Fingerprint':<{width}}{_FIGURE_HEADINGS}"
        self.query_one("#headings", Static).update(Text(headings, "bold"))
        scrolled = listing.scroll_y
        listing.set_options(self._row(mesh, branch, width) for branch in self._branches if mesh)
        addresses = [branch.address for branch in self._branches]
        is_there = chosen is not None and chosen.address in addresses
        listing.scroll_y = scrolled
        listing.highlighted = addresses.index(chosen.address) if chosen and is_there else 0

    def _announce(self) -> None:
        if problem := self.backend.root.problem:
            advice = [problem]
            if not self.backend.rehearsal and has_rehearsal_boards(self.backend.folder):
                advice.append("This folder has simulated boards: --rehearse switches them on.")
            self.announce("No board can be reached.", *advice)
            return
        guardians = [
            branch.last_status for branch in self._branches if branch.last_status.is_guardian
        ]
        heard = {seen.status.identity_key for seen in guardians if not self.backend.is_silent(seen)}
        absent = [member.name for member in self.backend.roster if member.identity_key not in heard]
        self.announce(
            f"The root hears {counted(len(heard), 'guardian')}.",
            f"! Not heard: {', '.join(absent)}. Check their power, or move them closer."
            if absent
            else "↑ and ↓ choose a board. One that needs attention is marked with !",
        )

    def _findings(self, last_status: LastStatus) -> list[str]:
        silence = ABSENT_ADVICE if self.backend.is_silent(last_status) else ""
        return [text for text in (silence, fault_of(last_status), *cautions(last_status)) if text]

    def _row(self, mesh: Mesh, branch: Branch, fingerprint_columns: int) -> Text:
        last_status = branch.last_status
        mark = "!" if self._findings(last_status) else " "
        return Text.assemble(
            cell(f"{mark} {_tree_prefix(branch.is_last)}{last_status.status.name}", _NAME_COLUMNS),
            f" {last_status.fingerprint[:fingerprint_columns]:<{fingerprint_columns}}",
            _figures(mesh, branch),
        )

    def _chosen(self) -> Branch | None:
        index = self.query_one(OptionList).highlighted
        return self._branches[index] if index is not None and index < len(self._branches) else None

    @on(OptionList.OptionHighlighted)
    def _describe_chosen(self) -> None:
        if chosen := self._chosen():
            self.query_one("#board", Static).update(lines(*self._description(chosen.last_status)))

    def _description(self, last_status: LastStatus) -> Iterator[str | Text]:
        status = last_status.status
        state = holding(last_status) if last_status.is_guardian else "forwards, and holds no key"
        yield Text.assemble(plain(status.name, "bold"), " ", plain(f"{state}."))
        yield from (f"! It {finding}" for finding in self._findings(last_status))
        if last_status.fingerprint:
            yield f"Fingerprint {last_status.fingerprint}"
        yield f"Firmware {status.health.firmware} on {status.health.chip}."
        if counters := status.health.counters:
            yield "; ".join(f"{c.name.replace('_', ' ')} {c.value:,}" for c in counters)
