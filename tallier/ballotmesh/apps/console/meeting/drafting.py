"""The dialogs that add to the agenda and change it. Each addition returns its item's number."""

from datetime import UTC, datetime

from ballotmesh.apps.console.dialogs.path_prompt import PathPrompt
from ballotmesh.apps.console.meeting.item_editor import ITEM_DRAFT_NAME, ItemEditor
from ballotmesh.apps.console.meeting.motion_dialog import MotionDialog, only_motion
from ballotmesh.apps.console.meeting.step import MeetingStep
from ballotmesh.apps.console.text import counted
from ballotmesh.counting import describe_turnout
from ballotmesh.model.manifest import Draft, DraftContest, Manifest
from ballotmesh.model.manifest.describing import warnings
from ballotmesh.roles.officer.election import Election
from ballotmesh.roles.officer.meeting import floor
from ballotmesh.roles.officer.meeting.agenda import Item
from ballotmesh.roles.officer.meeting.items import add_items, read_items, run_off_of


async def add_motion(step: MeetingStep) -> int | None:
    draft = await _ask_for_motion(step, floor.blank_motion(step.snapshot.items))
    if draft is None:
        return None
    draft = floor.in_agendas_languages(draft, step.snapshot.items)
    return await step.backend.run(floor.add_as_next, step.backend.meeting, draft)


async def add_item(step: MeetingStep) -> int | None:
    backend = step.backend
    editor = ItemEditor(backend, floor.blank_ballot(step.snapshot.items), is_new=True)
    if (ballot := await step.app.push_screen_wait(editor)) is None:
        return None
    number = await backend.run(backend.meeting.agenda.add, ballot, again=True)
    await backend.run((backend.folder / ITEM_DRAFT_NAME).unlink, missing_ok=True)
    return number


async def load_items(step: MeetingStep) -> None:
    advice = "An agenda, or one ballot's file. An item that is here already is not added."
    path = await step.app.push_screen_wait(PathPrompt("Load an agenda", advice, "Load"))
    if path is None:
        return
    before = {item.number for item in step.snapshot.items}
    _, ballots = await step.backend.run(read_items, path)
    numbers = await step.backend.run(add_items, step.backend.meeting, ballots)
    step.say(f"{counted(len(set(numbers) - before), 'item')} added.")


async def change_item(step: MeetingStep, item: Item) -> None:
    ballot: Draft | Manifest | None
    if motion := only_motion(item.draft):
        ballot = await _ask_for_motion(step, motion)
    else:
        draft = item.draft or Draft(item.manifest.title)
        ballot = await step.app.push_screen_wait(ItemEditor(step.backend, draft))
    if ballot is not None:
        await step.backend.run(step.backend.meeting.agenda.replace, item.number, ballot)


async def add_run_off(step: MeetingStep, election: Election) -> int:
    draft = await step.backend.run(run_off_of, election)
    return await step.backend.run(floor.add_as_next, step.backend.meeting, draft)


def doubts(step: MeetingStep, item: Item) -> list[str]:
    """What the officer should know before she opens its poll."""
    found = warnings(item.manifest, datetime.now(UTC))
    if step.snapshot.roll and not step.backend.address:
        found.append("The voting page is not served, so no phone can vote. See F4.")
    return found


def turnout_doubts(step: MeetingStep, item: Item) -> list[str]:
    poll = step.snapshot.poll_of(item)
    return [
        f"{turnout.contest.name}: {describe_turnout(turnout)} Nothing would be decided."
        for turnout in (poll.turnout if poll else ())
        if turnout.is_turnout_met is False
    ]


async def _ask_for_motion(step: MeetingStep, motion: DraftContest) -> Draft | None:
    roll = step.snapshot.roll
    dialog = MotionDialog(motion, roll.members_in_group if roll else {})
    return await step.app.push_screen_wait(dialog)
