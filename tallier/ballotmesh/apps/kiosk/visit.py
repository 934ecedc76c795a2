"""Leads one voter through the booth. Their language is kept here alone, and goes when they do."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from ballotmesh.apps.kiosk import voter
from ballotmesh.apps.kiosk.choosing import LanguagePage, own_name
from ballotmesh.apps.kiosk.marking import MarkingPage, NamePage
from ballotmesh.apps.kiosk.pages import Answer, Page
from ballotmesh.model.manifest import Style
from ballotmesh.roles.booth.booth import Booth
from ballotmesh.roles.booth.languages import Languages
from ballotmesh.support.errors import BallotmeshError


class _VoterLeftError(Exception):
    pass


class Visit:
    """A page is made anew whenever it is shown, in the language of that moment."""

    def __init__(
        self, booth: Booth, languages: Languages, show: Callable[[Page], Awaitable[Answer]]
    ) -> None:
        self._booth, self._languages, self._show = booth, languages, show
        self._language = languages.default
        self._main_style = booth.paper.style

    async def run(self) -> bool:
        """Whether a ballot was cast."""
        code = b""
        with suppress(_VoterLeftError):
            if self._languages.must_ask:
                await self._choose_language()
            code = await self._vote()
            await self._ask(partial(voter.receipt_page, code))
        return bool(code)

    @property
    def _style(self) -> Style:
        return self._main_style.in_language(self._language)

    async def _vote(self) -> bytes:
        """Returns the code of the ballot that was cast, once it is safely stored."""
        while True:
            await self._mark()
            code = await asyncio.to_thread(self._booth.encrypt)
            if await self._ask(partial(voter.decision_page, code)) is Answer.CAST:
                await self._cast()
                return code
            await self._challenge()

    async def _mark(self) -> None:
        paper, index = self._booth.paper, 0
        while index <= len(paper.style.contests):
            if index < len(paper.style.contests):
                answer = await self._mark_contest(index)
            else:
                answer = await self._ask(lambda: voter.review_page(self._style, paper))
            index += 1 if answer is Answer.NEXT else -1

    async def _mark_contest(self, index: int) -> Answer:
        paper, has_written = self._booth.paper, False

        def page() -> Page:
            return MarkingPage(paper, self._style, index, at_last_choice=has_written)

        while (answer := await self._ask(page)) is Answer.WRITE_IN:
            await self._put(lambda: NamePage(paper, self._style.contests[index]))
            has_written = True
        return answer

    async def _cast(self) -> None:
        while True:
            try:
                return await asyncio.to_thread(self._booth.cast)
            except BallotmeshError as error:
                await self._ask(partial(voter.trouble_page, str(error), may_retry=True))

    async def _challenge(self) -> None:
        try:
            opened = await asyncio.to_thread(self._booth.challenge)
            await self._ask(lambda: voter.challenged_page(self._style, opened))
        except BallotmeshError as error:
            await self._ask(partial(voter.trouble_page, str(error), may_retry=False))

    async def _ask(self, page: Callable[[], Page]) -> Answer:
        """Raises _VoterLeftError if the voter asks to leave, and confirms it."""
        while (answer := await self._put_in_any_language(page)) is Answer.LEAVE:
            if await self._put_in_any_language(voter.leaving_page) is not Answer.BACK:
                raise _VoterLeftError
        return answer

    async def _put_in_any_language(self, page: Callable[[], Page]) -> Answer:
        def offering() -> Page:
            others = (tag for tag in self._languages.offered if tag != self._language)
            return page().offering(map(own_name, others))

        while (answer := await self._put(offering)) is Answer.LANGUAGE:
            await self._choose_language()
        return answer

    async def _choose_language(self) -> None:
        with self._languages.speaking(self._language):
            page = LanguagePage(self._languages, self._language)
        await self._put(lambda: page)
        self._language = page.chosen

    async def _put(self, page: Callable[[], Page]) -> Answer:
        """Raises _VoterLeftError if the voter walks away."""
        # The page's tasks start within this, and so keep the language.
        with self._languages.speaking(self._language):
            answer = await self._show(page())
        if answer is Answer.IDLE:
            raise _VoterLeftError
        return answer
