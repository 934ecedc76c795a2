"""Leads the clerk and each voter through the booth's steps, one page at a time."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.widgets import Static

from ballotmesh.apps.kiosk import clerk
from ballotmesh.apps.kiosk.pages import Answer, Page
from ballotmesh.apps.kiosk.text import booth_lays_out, has_right_to_left
from ballotmesh.apps.kiosk.visit import Visit
from ballotmesh.model.manifest.describing import describe_ballot
from ballotmesh.roles.booth.booth import Booth
from ballotmesh.roles.booth.languages import Languages
from ballotmesh.roles.booth.lock import SHORTEST_CODE, ClerkLock
from ballotmesh.roles.booth.stores import BallotStore
from ballotmesh.support.errors import BallotmeshError
from ballotmesh.support.language_tags import name_of

_CAST = "The last voter's ballot was cast."
_NOT_CAST = "The last voter left WITHOUT casting a ballot."
# ECMA-48's modes 8: the terminal leaves right-to-left text as it comes, or reorders it.
_EXPLICIT_ORDER, _IMPLICIT_ORDER = "\x1b[8l", "\x1b[8h"


class Kiosk(App[None], inherit_bindings=False):
    """Without the inherited bindings, no key quits it but the clerk's."""

    CSS_PATH = "kiosk.tcss"
    ENABLE_COMMAND_PALETTE: ClassVar[bool] = False
    TITLE = "Ballotmesh booth"

    def __init__(self, store: BallotStore, language: str | None = None) -> None:
        super().__init__()
        self._store = store
        self._languages = Languages(store.scheme.manifest, language)

    def compose(self) -> ComposeResult:
        # No words, since it shows between any two pages, whatever their language.
        yield Static(". . .", id="waiting")

    def on_mount(self) -> None:
        self.run_worker(self._serve())

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            page: object = self.screen
            if isinstance(page, Page):
                page.restart_idle_timer()
        await super().on_event(event)

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print every local variable, and so a voter's marks."""
        cause = getattr(error, "error", error)
        super()._handle_exception(error)
        self._exit_renderables[:] = [f"The booth failed with {type(cause).__name__}."]

    async def _serve(self) -> None:
        if lock := await self._choose_code():
            if is_bidirectional := self._shows_right_to_left():
                await self._take_over_layout()
            booth, news = Booth(self._store, lock), ""
            while await self._clerk_releases(booth, news):
                has_cast = await Visit(booth, self._languages, self.push_screen_wait).run()
                news = _CAST if has_cast else _NOT_CAST
                booth.lock()
            if is_bidirectional:
                self._send(_IMPLICIT_ORDER)
        self.exit()

    def _shows_right_to_left(self) -> bool:
        manifest = self._store.scheme.manifest
        texts = [name_of(tag) for tag in self._languages.offered]
        for ballot in map(manifest.in_language, manifest.languages):
            texts += (ballot.title, *describe_ballot(ballot))
        return any(map(has_right_to_left, texts))

    async def _take_over_layout(self) -> None:
        """Some terminals reorder text even when asked not to, and only a person can see that."""
        self._send(_EXPLICIT_ORDER)
        booth_lays_out.set(await self.push_screen_wait(clerk.order_page()) is Answer.NEXT)

    def _send(self, control: str) -> None:
        assert self._driver is not None
        self._driver.write(control)

    async def _choose_code(self) -> ClerkLock | None:
        locks: list[ClerkLock] = []
        lines = [
            *clerk.describe_election(self._store),
            "",
            "Clerk: choose a code that voters will not see or guess. You will type it to let each "
            f"voter in, and to close the booth. Use at least {SHORTEST_CODE} characters.",
        ]
        questions: list[tuple[list[str], Callable[[str], None]]] = [
            (lines, lambda code: locks.append(ClerkLock(code))),
            (["Type the clerk's code once more."], lambda code: locks[0].require(code)),
        ]
        for text, accept in questions:
            page = clerk.CodePage("SET UP THE BOOTH", text, accept, may_leave=True)
            if await self.push_screen_wait(page) is Answer.LEAVE:
                return None
        return locks[0]

    async def _clerk_releases(self, booth: Booth, news: str) -> bool:
        """False if the clerk closes the booth instead."""
        while True:
            manifest = self._store.scheme.manifest
            with self._languages.speaking(self._languages.default):
                locked = clerk.locked_page(manifest, self._languages, news, booth.unlock)
            await self.push_screen_wait(locked)
            page = clerk.clerk_page(self._store, news)
            if await self.push_screen_wait(page) is Answer.LEAVE:
                return False
            try:
                if page.admission is not None:
                    booth.release(page.admission)
                    return True
            except BallotmeshError as error:
                news = f"The booth {error}."
            booth.lock()
