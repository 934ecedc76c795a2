"""The line that shows long work as it goes."""

from textual.widgets import Static

from ballotmesh.apps.console.messages import Progressed
from ballotmesh.apps.console.text import bar, plain

_BAR_COLUMNS = 24


class WorkLine(Static):
    def show(self, progress: Progressed) -> None:
        self.display = bool(progress.task)
        done, total = progress.done, progress.total
        amount = f"{done:,}" if done else ""
        if total:
            amount = f"{bar(done / total, _BAR_COLUMNS)} {done:,}/{total:,}"
        self.update(plain(f"{progress.task}… {amount}" if progress.task else ""))
