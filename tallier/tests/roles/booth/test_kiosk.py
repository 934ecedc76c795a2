import asyncio
from unittest import mock

import pytest
from helpers.elections import Trial, command
from helpers.kiosks import released, scanned
from helpers.manifest_documents import load_document, text
from helpers.unions import open_union
from helpers.worded_ballot import QUESTION, SMALL_PRINT, SMITHS, worded_document
from textual import events
from textual.worker import WorkerFailed

from ballotmesh.apps.kiosk import voter
from ballotmesh.apps.kiosk.text import plain
from ballotmesh.protocol.tracking import tracking_digits, tracking_words
from ballotmesh.roles.booth import FolderStore
from ballotmesh.roles.booth.booth import Booth
from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.support.errors import BallotmeshError

CAST = "YOUR BALLOT IS CAST"


def test_a_voter_challenges_and_then_casts_once(town):
    box = BallotBox(town)

    async def scenario():
        async with released(FolderStore(town, "hall")) as person:
            await person.does("space", and_sees="[X] Zoë Müller")
            await person.encrypts()
            await person.does("t", and_sees="TESTED, NOT CAST")
            await person.sees("[X] Zoë Müller")
            await person.does("enter", and_sees="[ ] Zoë Müller")

            await person.does("down", "enter", and_sees="[ ] Zoë Müller > [X] Seán O'Neill")
            await person.does("right", and_sees="Mark up to 2 of these 3")
            await person.does("space", "down", "space", "down", "space", and_sees="mark only 2")
            await person.does("n", and_sees="CHECK YOUR BALLOT")
            await person.sees("Mayor [X] Seán O'Neill Council [X] Ada [X] Bo")
            await person.does("enter", and_sees="NOT CAST YET")
            await person.does("enter", "ctrl+q", "ctrl+c", "ctrl+p", "q", and_sees="NOT CAST YET")
            await person.does("escape", and_sees="LEAVE WITHOUT VOTING?")
            await person.does("b", and_sees="NOT CAST YET")
            before = scanned(person.screen)
            assert box.turnout().cast == 0

            await person.does("C", "t", "c", and_sees=CAST)
            code = town.store.database.value("SELECT code FROM ballots WHERE state = 1")
            assert scanned(person.screen) == before == [tracking_digits(code)]
            await person.sees(*(f"{n} {word}" for n, word in enumerate(tracking_words(code), 1)))
            await person.does("f", and_sees="LOCKED")
            await person.does("escape", "ctrl+q", "enter", and_sees="LOCKED")
            await person.gives_code("That is not the clerk's code.", "123456")
            await person.gives_code("1 cast, 1 challenged")
            await person.press("q")
            await person.until(lambda: person.app._exit, "the booth close")

    asyncio.run(scenario())
    assert (box.turnout().cast, box.turnout().challenged) == (1, 1)


def test_the_question_and_the_parties_are_shown(tmp_path):
    document = worded_document()
    document["contests"][0] |= {
        "ballot_title": text(QUESTION),
        "ballot_subtitle": text(SMALL_PRINT),
    }
    document["contests"][1]["ballot_subtitle"] = text("Whereas it is so. " * 60 + "The end.")
    del document["contests"][2], document["ballot_styles"][1]

    async def scenario(election):
        async with released(FolderStore(election, "hall")) as person:
            await person.sees(f"Mayor {QUESTION} {SMALL_PRINT}", *SMITHS)
            await person.does("down", "space", "n", and_sees="The question goes on.")
            await person.does("tab", "pagedown", and_sees="The end.")
            await person.does("n", and_sees=f"Mayor {QUESTION} {SMALL_PRINT} [X] {SMITHS[1]}")

    with Trial(tmp_path, 1, 1, manifest=load_document(tmp_path, document)) as trial:
        asyncio.run(scenario(trial.open().election))


def test_cast_is_not_shown_until_the_ballot_is_stored(town):
    store = FolderStore(town, "hall")

    async def scenario():
        async with released(store) as person:
            await person.encrypts()
            with mock.patch.object(store, "keep", side_effect=BallotmeshError("[b]disk[/b] full")):
                await person.does("c", and_sees="NOT CAST. The ballot could not be stored.")
            await person.sees("[b]disk[/b] full")
            await person.does("enter", and_sees=CAST)

    asyncio.run(scenario())
    assert BallotBox(town).turnout().cast == 1


def test_a_ballot_left_on_the_screen_is_dropped(town):
    async def scenario():
        async with released(FolderStore(town, "hall")) as person:
            await person.does("n", and_sees="2 of 2")
            await person.does("n", and_sees="CHECK YOUR BALLOT")
            with mock.patch.object(voter, "IDLE_S", 0.01):
                await person.does("enter", and_sees="left WITHOUT casting")
            await person.does("c", and_sees="LOCKED")

    asyncio.run(scenario())
    assert BallotBox(town).turnout().cast == 0


def test_a_crash_shows_no_marks(town, capsys):
    async def scenario():
        async with released(FolderStore(town, "hall")) as person:
            await person.does("space", "n", and_sees="2 of 2")
            await person.does("n", and_sees="CHECK YOUR BALLOT")
            await person.press("enter")
            await person.until(lambda: person.app.return_code, "the booth fail")

    with (
        mock.patch.object(Booth, "encrypt", side_effect=KeyError("zoe")),
        pytest.raises(WorkerFailed, match="zoe"),
    ):
        asyncio.run(scenario())
    shown = "".join(capsys.readouterr())
    assert "The booth failed with KeyError." in shown
    assert "zoe" not in shown


def test_names_are_not_markup():
    assert plain("[red]A[/red]\x1b[2J\u202e").plain == "[red]A[/red]\ufffd[2J\ufffd"


def test_a_booth_needs_a_terminal(town):
    assert "needs a terminal" in command("booth", town.folder, status=2).err


def test_a_voter_ranks_and_writes_in(tmp_path):
    async def scenario():
        async with released(FolderStore(election, "hall"), contests=4) as person:
            await person.does("down", "space", "up", "space", "u", and_sees="[1] Ann")
            await person.does("end", "enter", and_sees="WRITE IN A NAME")
            await person.does("minus", "enter", and_sees="needs a letter or a digit")
            await person.gives_code("> [3] [b]王[/b] (written in)", " [b]王[/b]")
            await person.does("u", "n", and_sees="2 of 4")
            # All at once, as they come after a pause of the computer's.
            for key in ("end", "space", "home", "space", "e", "n"):
                person.app.post_message(events.Key(key, None))
            await person.sees("3 of 4")
            await person.does("n", and_sees="4 of 4")
            await person.does("end", "enter", and_sees="WRITE IN A NAME")
            await person.gives_code("> [X] Gus", "GUS")
            await person.does("n", and_sees="CHECK YOUR BALLOT")
            await person.does("enter", and_sees="NOT CAST YET")
            await person.does("t", and_sees="TESTED, NOT CAST")
            await person.sees("[1] Ann [2] [b]王[/b] (written in) [3] Bo (not ranked: 3)")
            await person.sees("[1] Owl [1] Elk (not ranked: 1)")
            await person.sees("[X] Gus (unused marks: 1)", pressing="down")

    with open_union(tmp_path) as election:
        asyncio.run(scenario())
