"""The clerk and the voters at a booth's terminal."""

from contextlib import asynccontextmanager

import zxingcpp
from helpers.booths import CLERK_CODE
from helpers.console_officer import SMALLEST, Officer

from ballotmesh.apps.kiosk.app import Kiosk


class Person(Officer):
    async def does(self, *keys, and_sees):
        await self.press(*keys)
        await self.sees(and_sees)

    async def gives_code(self, and_sees, code=CLERK_CODE):
        await self.until(lambda: self.app.focused is not None, "the field")
        self.app.focused.value = code
        await self.does("enter", and_sees=and_sees)

    async def admits(self, and_sees):
        await self.sees("Clerk's code:")
        await self.gives_code("FOR THE CLERK")
        await self.does("enter", and_sees=and_sees)

    async def encrypts(self):
        await self.does("n", and_sees="2 of 2")
        await self.does("n", and_sees="CHECK YOUR BALLOT")
        await self.does("enter", and_sees="NOT CAST YET")


@asynccontextmanager
async def set_up(store, language=None):
    kiosk = Kiosk(store, language)
    async with kiosk.run_test(size=SMALLEST) as pilot:
        person = Person(kiosk, pilot)
        await person.sees("SET UP THE BOOTH")
        await person.gives_code("once more")
        await person.gives_code("")
        yield person


@asynccontextmanager
async def released(store, contests=2):
    async with set_up(store) as person:
        await person.admits(f"MARK YOUR BALLOT: 1 of {contests}")
        yield person


def scanned(screen):
    """What a phone's camera makes of the screen's half blocks."""
    rows = [
        bytes(255 * (cell in lit) for cell in line.ljust(80) for _ in range(4))
        for line in screen.split("\n")
        for lit in ("█▀", "█▄")
        for _ in range(4)
    ]
    picture = memoryview(b"".join(rows)).cast("B", (len(rows), len(rows[0])))
    return [code.text for code in zxingcpp.read_barcodes(picture)]
