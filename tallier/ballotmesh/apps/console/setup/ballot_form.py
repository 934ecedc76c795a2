"""The ballot as a form. It is saved as it is typed, as a file that `ballotmesh init` reads too."""

import asyncio
import copy
from dataclasses import dataclass
from pathlib import Path

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.message import Message
from textual.widgets import Button, Input, OptionList, Static

from ballotmesh.apps.console.backend import Backend
from ballotmesh.apps.console.dialogs.path_prompt import PathPrompt
from ballotmesh.apps.console.dialogs.question import Question
from ballotmesh.apps.console.panel import one_at_a_time
from ballotmesh.apps.console.setup.contest_dialog import ContestDialog, groups_input, groups_typed
from ballotmesh.apps.console.setup.translations_dialog import TranslationsDialog
from ballotmesh.apps.console.steps.step import Page
from ballotmesh.apps.console.text import bullets, counted, explanation, plain
from ballotmesh.apps.console.widgets.actions import Actions
from ballotmesh.apps.console.widgets.field import Field, text_input
from ballotmesh.model.imports import demo_manifest
from ballotmesh.model.manifest import (
    Draft,
    DraftContest,
    Manifest,
    load_draft,
    load_manifest,
    save_draft,
)
from ballotmesh.model.manifest.draft_translations import Slot, slots_of, stale_slots
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import quote
from ballotmesh.support.text import printable

DRAFT_NAME = "ballot-draft.toml"
_TEXT_FIELDS = ("title", "start", "end")
_LIST_FIELDS = ("groups", "languages")


def _summary(number: int, contest: DraftContest) -> Text:
    sizes = f"{counted(contest.seats, 'seat')}, {counted(len(contest.candidates), 'candidate')}"
    kind = "a motion" if contest.motion else sizes
    parts = [kind]
    parts += [f"ranked, {contest.method}"] if contest.is_ranked else []
    parts += ["write-ins"] if contest.write_in else []
    parts += [f"needs {contest.threshold}"] if contest.threshold.strip() else []
    parts += [f"turnout {contest.turnout}"] if contest.turnout.strip() else []
    parts += [f"for {', '.join(contest.groups)}"] if contest.groups else []
    return Text.assemble(f"{number:>2}. ", plain(contest.name), plain(f" ({'; '.join(parts)})"))


class BallotForm(Page):
    @dataclass
    class Written(Message):
        manifest: Manifest
        # None if the ballot is not the form's: an example, or an ElectionGuard manifest.
        draft: Draft | None = None

    def __init__(self, backend: Backend, id: str, path: Path | None) -> None:
        """Without a `path`, nothing is saved."""
        super().__init__(backend, id)
        self._path = path
        self._draft = Draft()
        self._saving = asyncio.Lock()

    def compose(self) -> ComposeResult:
        yield Static(classes="lead")
        yield Field("Title", text_input("title", placeholder="what the voters call this election"))
        yield Field("Opens", text_input("start", placeholder="optional: 2031-05-24 08:00"))
        yield Field("Closes", text_input("end", placeholder="optional; by this computer's clock"))
        yield Field("Groups", groups_input([], "optional: all that vote, such as Owners, Tenants"))
        languages = text_input(
            "languages", placeholder="optional, main one first: English, Spanish"
        )
        yield Field("Languages", languages)
        yield Static("Contests (Enter changes one)", classes="subheading")
        yield OptionList(compact=True)
        yield Actions(
            add="Add a contest",
            proofread="Proofread",
            remove="Remove",
            translate="Translate",
            load="Load a file",
            example="Use an example",
        )

    def on_mount(self) -> None:
        self.announce("Write the ballot, or load it from a file.", "Tab moves on; Enter chooses.")
        self._list_contests()
        if self._path and self._path.exists():
            self._resume()

    def take_focus(self) -> None:
        self.query_one("#title").focus()

    @one_at_a_time
    async def _resume(self) -> None:
        assert self._path is not None
        self.fill(await self.backend.run(load_draft, self._path))

    @on(Input.Changed)
    def _typed(self, event: Input.Changed) -> None:
        name = str(event.input.id)
        before = getattr(self._draft, name)
        if name in _LIST_FIELDS:
            if (names := groups_typed(event.value, before)) != before:
                setattr(self._draft, name, names)
                self._offer_actions()
                self._save()
        elif event.value != printable(before):
            setattr(self._draft, name, event.value)
            self._save()

    @on(Input.Submitted)
    def _next_field(self) -> None:
        self.screen.focus_next()

    @on(Button.Pressed, "#add")
    @one_at_a_time
    async def _add(self) -> None:
        if contest := await self.app.push_screen_wait(ContestDialog(DraftContest())):
            self._draft.contests.append(contest)
            self._contests_changed(len(self._draft.contests) - 1)

    @on(OptionList.OptionSelected)
    @one_at_a_time
    async def _change(self) -> None:
        contests, index = self._draft.contests, self.query_one(OptionList).highlighted or 0
        changed = await self.app.push_screen_wait(ContestDialog(contests[index]))
        while changed and not await self._settle(stale_slots(contests[index], changed)):
            changed = await self.app.push_screen_wait(ContestDialog(changed))
        if changed:
            contests[index] = changed
            self._contests_changed(index)

    async def _settle(self, stale: list[Slot]) -> bool:
        """Else some would vote on the old wording. False if the officer goes back to her change."""
        if not stale:
            return True
        body = (
            "These translate the wording before:",
            bullets(f"{slot.place}: {quote(slot.text)}" for slot in stale),
            "Without them, their readers get the new wording in the main language, until you "
            "translate it.",
        )
        question = Question(
            "Take out the old translations?", body, "Take out", "They are still right"
        )
        takes_out = await self.app.push_screen_wait(question)
        for slot in stale if takes_out else ():
            slot.put("")
        return takes_out is not None

    @on(Button.Pressed, "#translate")
    @one_at_a_time
    async def _translate(self) -> None:
        if not any(slots_of(self._draft, self._draft.tags)):
            await self.tell("Nothing to translate", "Name a second language under Languages.")
        elif draft := await self.app.push_screen_wait(TranslationsDialog(self._draft)):
            self._draft = draft
            self._save()

    @on(Button.Pressed, "#remove")
    @one_at_a_time
    async def _remove(self) -> None:
        contests, index = self._draft.contests, self.query_one(OptionList).highlighted or 0
        summary = _summary(index + 1, contests[index])
        if await self.agrees("Remove this contest?", summary, yes="Remove it"):
            del contests[index]
            self._contests_changed(max(index - 1, 0))
            self.query_one("#add").focus()

    @on(Button.Pressed, "#proofread")
    @one_at_a_time
    async def _proofread(self) -> None:
        if problems := await self.backend.run(self._draft.problems):
            await self.tell("Mend these first", bullets(map(str, problems)))
        else:
            self.progress("Checking the ballot", 0, 0)
            draft = copy.deepcopy(self._draft)
            self.post_message(self.Written(await self.backend.run(draft.to_manifest), draft))

    @on(Button.Pressed, "#example")
    @one_at_a_time
    async def _use_example(self) -> None:
        self.post_message(self.Written(await self.backend.run(demo_manifest)))

    @on(Button.Pressed, "#load")
    @one_at_a_time
    async def _load(self) -> None:
        advice = "A short TOML file, which can then be changed here, or an ElectionGuard manifest."
        path = await self.app.push_screen_wait(PathPrompt("Load the ballot", advice, "Load"))
        if path is None:
            return
        self.progress("Reading the ballot", 0, 0)
        manifest = await self.backend.run(load_manifest, path)
        self.end_progress()
        if path.suffix.lower() != ".toml":
            self.post_message(self.Written(manifest))
        elif await self._take_into_form(path):
            self.post_message(self.Written(manifest, copy.deepcopy(self._draft)))

    async def _take_into_form(self, path: Path) -> bool:
        draft = await self.backend.run(load_draft, path)
        if self._draft.contests and draft != self._draft:
            loss = f"The form's {counted(len(self._draft.contests), 'contest')} will be lost."
            if not await self.agrees("Replace what is in the form?", loss, yes="Replace it"):
                return False
        self.fill(draft)
        self._save()
        return True

    def fill(self, draft: Draft) -> None:
        self._draft = draft
        for name in _LIST_FIELDS:
            self.query_one(f"#{name}", Input).value = printable(", ".join(getattr(draft, name)))
        for name in _TEXT_FIELDS:
            self.query_one(f"#{name}", Input).value = printable(getattr(draft, name))
        self._list_contests()

    def _contests_changed(self, highlighted: int) -> None:
        self._list_contests(highlighted)
        self._save()

    def _list_contests(self, highlighted: int = 0) -> None:
        contests, listing = self._draft.contests, self.query_one(OptionList)
        listing.set_options(_summary(*numbered) for numbered in enumerate(contests, 1))
        listing.highlighted = highlighted
        listing.can_focus = bool(contests)
        self._offer_actions()

    def _offer_actions(self) -> None:
        actions = ["example"] if self.backend.rehearsal else []
        if self._draft.contests:
            has_translations = self._draft.languages or any(slots_of(self._draft))
            actions = ["proofread", "remove", *(["translate"] if has_translations else [])]
        self.offer("add", "load", *actions)

    @work
    async def _save(self) -> None:
        if self._path is None:
            return
        async with self._saving:
            try:
                await self.backend.run(save_draft, copy.deepcopy(self._draft), self._path)
            except InputError as error:
                self.say(f"The form is not saved. {explanation(error)[0]}")
