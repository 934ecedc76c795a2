"""Moves the time at which the voting page stops taking ballots."""

from collections.abc import Iterator

from ballotmesh.apps.console.dialogs.prompt import Prompt
from ballotmesh.apps.console.panel import Panel
from ballotmesh.apps.console.widgets.field import text_input
from ballotmesh.roles.officer.polling import schedule
from ballotmesh.roles.officer.polling.remote import Hours, RemoteBox


def hours_lines(box: RemoteBox, hours: Hours) -> Iterator[str]:
    yield from schedule.describe_hours(hours)
    if schedule.has_passed(box, hours.closes_at):
        yield "! That time has passed, so the page takes no ballots."


async def move_closing_time(panel: Panel, box: RemoteBox) -> None:
    advice = *hours_lines(box, box.hours), "Type the new time, by this computer's clock."
    field = text_input("closes", placeholder="such as 2031-05-24 20:00")
    prompt = Prompt("Move the closing time", advice, "Go on", field, schedule.read_closing_time)
    if (closes_at := await panel.app.push_screen_wait(prompt)) is None:
        return
    hours = Hours(closes_at=closes_at)
    body = *hours_lines(box, hours), *schedule.letter_warnings(box, closes_at)
    if await panel.agrees("Is this the new closing time?", *body, yes="Move it"):
        await panel.backend.run(box.set_hours, hours)
        panel.say("The closing time is moved.")
