"""A motion from the floor: its text is all that must be typed."""

from collections.abc import Mapping

from textual import events, on
from textual.app import ComposeResult
from textual.message import Message
from textual.widgets import Button, Input, Static, TextArea

from ballotmesh.apps.console.dialogs.dialog import Dialog, Frame
from ballotmesh.apps.console.setup.contest_dialog import groups_typed
from ballotmesh.apps.console.text import plain
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.apps.console.widgets.field import Field, text_input
from ballotmesh.model.manifest import Draft, DraftContest, motion_draft, motion_manifest
from ballotmesh.model.manifest.electorate import require_fits_roll
from ballotmesh.support.errors import InputError
from ballotmesh.support.text import printable, printable_lines


def only_motion(draft: Draft | None) -> DraftContest | None:
    """Its motion, if this dialog has a field for all that the ballot says."""
    if draft is None or len(draft.contests) != 1:
        return None
    (one,) = draft.contests
    plainest = motion_draft(
        one.text, name=one.name, threshold=one.threshold, turnout=one.turnout, groups=one.groups
    )
    return one if one.text and draft == plainest else None


class MotionText(TextArea):
    """Enter submits it, though pasted text keeps its paragraphs."""

    class Submitted(Message):
        pass

    def on_key(self, event: events.Key) -> None:
        # A priority binding would overtake the keys that are still queued, and cut the text short.
        if event.key == "enter":
            event.prevent_default().stop()
            self.post_message(self.Submitted())


class MotionDialog(Dialog[Draft]):
    AUTO_FOCUS = "#text"

    def __init__(self, motion: DraftContest, members: Mapping[str, int]) -> None:
        """`members` counts the roll by group, if there is one yet."""
        super().__init__()
        self._motion, self._members = motion, members

    def compose(self) -> ComposeResult:
        motion = self._motion
        groups = ", ".join(filter(None, self._members))
        anyone = f"everyone; or some of: {groups}" if groups else "everyone"
        with Frame("Motion"):
            yield Static("Type it as it was moved, and press Enter. You are asked before it opens.")
            yield MotionText(
                printable_lines(motion.text), id="text", compact=True, highlight_cursor_line=False
            )
            for label, value, placeholder in (
                ("Threshold", motion.threshold, "more for than against; or 2/3, 75%"),
                ("Turnout", motion.turnout, "any; or 25% of the roll, or a number of ballots"),
                ("Groups", ", ".join(motion.groups), printable(anyone)),
                ("Name", motion.name, ""),
            ):
                yield Field(label, text_input(label.lower(), value, placeholder))
            yield Static(id="problem")
            yield Actions(yes="Go on", cancel="Cancel")

    @on(MotionText.Submitted)
    @on(Input.Submitted)
    @on(Button.Pressed, "#yes")
    def submit(self) -> None:
        if not self.is_active:
            return
        text = self.query_one(TextArea).text
        name, threshold, turnout, typed_groups = (
            self.query_one(f"#{field}", Input).value
            for field in ("name", "threshold", "turnout", "groups")
        )
        groups = groups_typed(typed_groups, self._motion.groups)
        try:
            manifest = motion_manifest(
                text, name=name, threshold=threshold, turnout=turnout, groups=groups
            )
            if self._members:
                require_fits_roll(manifest, self._members)
        except InputError as problem:
            self.query_one("#problem", Static).update(plain(f"! {problem}", "bold"))
        else:
            self.dismiss(
                motion_draft(text, name=name, threshold=threshold, turnout=turnout, groups=groups)
            )
