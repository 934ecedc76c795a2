"""The agenda's items with their polls and states, one of them chosen."""

from rich.text import Text
from textual.widgets import OptionList

from ballotmesh.apps.console.meeting.wording import state_of
from ballotmesh.apps.console.text import cell
from ballotmesh.roles.officer.election import Phase
from ballotmesh.roles.officer.meeting.agenda import Item
from ballotmesh.roles.officer.meeting.snapshot import MeetingSnapshot

_POLL_COLUMNS = 9
_STATE_SHARE = 0.32


class AgendaList(OptionList, can_focus=False):
    """The focus stays on the buttons, so that Enter always does the next thing."""

    def __init__(self) -> None:
        super().__init__(compact=True)
        self._items: tuple[Item, ...] = ()
        self._rows: list[Text] = []
        self._number: int | None = None

    @property
    def chosen(self) -> Item | None:
        return next((item for item in self._items if item.number == self._number), None)

    def choose(self, number: int) -> None:
        """Takes effect with the next `show`."""
        self._number = number

    def choose_row(self, index: int) -> None:
        if 0 <= index < len(self._items):
            self._number = self._items[index].number

    def show(self, meeting: MeetingSnapshot) -> None:
        self._items = meeting.items
        if self.chosen is None and (item := next_item(meeting) or next(iter(self._items), None)):
            self._number = item.number
        rows = [self._row(meeting, item) for item in self._items]
        if rows != self._rows:
            scrolled, self._rows = self.scroll_y, rows
            self.set_options(rows)
            self.scroll_y = scrolled
        self.display = bool(rows)
        self.highlighted = self._items.index(self.chosen) if self.chosen else None

    def _row(self, meeting: MeetingSnapshot, item: Item) -> Text:
        poll = meeting.poll_of(item)
        state = state_of(poll) if poll else "To come"
        if meeting.work.keying == item.number:
            state = "Getting its key"
        elif poll and poll.number in meeting.work.troubles:
            state = "! Held up"
        elif poll is None and Phase.ABANDONED in item.polls.values():
            state = "Abandoned"
        width = self.app.size.width - _POLL_COLUMNS - 7
        state_columns = int(width * _STATE_SHARE) + 3
        return Text.assemble(
            "> " if item.number == self._number else "  ",
            cell(f"Poll {poll.number}" if poll else "", _POLL_COLUMNS),
            cell(item.subject, width - state_columns),
            "  ",
            cell(state, state_columns, "bold" if poll and poll.is_open else ""),
        )


def next_item(meeting: MeetingSnapshot, besides: Item | None = None) -> Item | None:
    """One that is under way, or else the first that is still to come. Abandoned ones are last."""
    undecided = [
        item
        for item in meeting.items
        if item != besides and Phase.COUNTED not in item.polls.values()
    ]
    undecided.sort(key=lambda item: (item.poll is None, bool(item.polls)))
    return next(iter(undecided), None)
