"""The time, as a device's pages know it."""

from pathlib import Path

_SOURCE = Path(__file__).with_name("clock.js").read_text("utf-8")


class Clock:
    """Make it before the page is opened. It runs as a real one, until it is told otherwise."""

    def __init__(self, tab):
        self._tab, self._ahead_ms = tab, 0
        self._place = len(tab.network.preludes)
        tab.network.preludes.append(_SOURCE.replace("AHEAD_MS", "0"))

    def stop(self):
        self._tab.run("() => window.clock.stop()")

    def run_for(self, seconds):
        self._move("runFor", seconds)

    def sleep_for(self, seconds):
        self._move("sleepFor", seconds)

    def _move(self, how, seconds):
        self._ahead_ms += 1000 * seconds
        self._tab.network.preludes[self._place] = _SOURCE.replace("AHEAD_MS", str(self._ahead_ms))
        self._tab.run(f"(ms) => window.clock.{how}(ms)", 1000 * seconds)
