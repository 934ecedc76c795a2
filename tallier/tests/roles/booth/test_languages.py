import asyncio
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
from helpers.elections import Trial
from helpers.kiosks import Person, scanned, set_up
from helpers.translated_ballot import translated_manifest
from helpers.unions import union_manifest
from textual.app import App

from ballotmesh.apps.kiosk import app, voter
from ballotmesh.apps.kiosk.marking import MarkingPage, NamePage
from ballotmesh.protocol.tracking import tracking_digits
from ballotmesh.roles.booth import FolderStore
from ballotmesh.roles.booth.languages import Languages
from ballotmesh.roles.booth.paper import BallotPaper
from ballotmesh.support import language
from ballotmesh.support.catalogues import catalogue_tags
from ballotmesh.support.errors import InputError

# "Omar Said" as it comes, and in joined letters from the leftmost cell.
OMAR = "عمر سعيد"
OMAR_DRAWN = "\ufeaa\ufef4\ufecc\ufeb3 \ufeae\ufee4\ufecb"


@pytest.fixture(scope="module")
def election(tmp_path_factory):
    folder = tmp_path_factory.mktemp("translated")
    with Trial(folder, 1, 1, manifest=translated_manifest(), suite="p256") as trial:
        yield trial.open().election


def test_a_voter_changes_language_and_leaves_no_trace_of_it(election):
    store = FolderStore(election, "hall")

    async def scenario():
        async with set_up(store) as person:
            await person.sees("the one that is on the LEFT")
            await person.does("1", and_sees="LOCKED")
            await person.admits("CHOOSE YOUR LANGUAGE")
            await person.does("down", "enter", and_sees="MARQUE SU PAPELETA: 1 de 2")
            await person.sees("Presidencia", "Arreglaré la verja.", "Traducción automática")
            await person.does("down", "space", and_sees="Ha marcado 1.")
            await person.does("a", and_sees="ELIJA SU IDIOMA")
            await person.does("down", and_sees="The instructions are in English.")
            await person.does("enter", and_sees=f"[ ] < {OMAR_DRAWN} [X]")
            assert f"{OMAR_DRAWN} [X]".rjust(76) in person.screen
            # A second press, on the first candidate's line, leaves the mark where it is.
            await person.press("enter")
            await person.does("n", and_sees="2 of 2")
            await person.does("space", "n", and_sees="CHECK YOUR BALLOT")
            await person.does("enter", and_sees="NOT CAST YET")
            code = scanned(person.screen)
            await person.does("a", and_sees="CHOOSE YOUR LANGUAGE")
            await person.does("down", and_sees="Der Stimmzettel selbst ist auf Englisch.")
            await person.does("enter", and_sees="NOCH NICHT ABGEGEBEN")
            assert scanned(person.screen) == code
            await person.does("c", and_sees="IHR STIMMZETTEL IST ABGEGEBEN")
            await person.does("f", and_sees="Clerk's code:")
            locked = person.screen
            assert "LOCKED" in locked.splitlines()[1]

            await person.admits("CHOOSE YOUR LANGUAGE")
            await person.does("enter", and_sees="MARK YOUR BALLOT: 1 of 2")
            assert "Machine translation" not in person.screen
            await person.does("down", "space", "n", and_sees="2 of 2")
            await person.does("space", "n", and_sees="CHECK YOUR BALLOT")
            await person.does("enter", and_sees="NOT CAST YET")
            await person.does("c", and_sees="YOUR BALLOT IS CAST")
            await person.does("f", and_sees="Clerk's code:")
            assert person.screen == locked

    scheme, spoken, keep = type(store.scheme), [], store.keep

    def keeping(*arguments):
        spoken.append(language.current().tag)
        keep(*arguments)

    with (
        mock.patch.object(scheme, "encrypt", autospec=True, side_effect=scheme.encrypt) as encrypt,
        mock.patch.object(store, "keep", keeping),
    ):
        asyncio.run(scenario())
    first, second = (call.args[1] for call in encrypt.call_args_list)
    assert first.marks == second.marks == {"chair": {"omar"}, "bees": {"for"}}
    assert spoken == ["en", "en"]


def test_a_terminal_that_reorders_is_left_to_it(election):
    async def scenario():
        async with set_up(FolderStore(election, "hall"), "Arabic") as person:
            await person.sees("the one that is on the LEFT")
            await person.does("2", and_sees="انتخابات نادي الميناء")
            await person.admits("> العربية")
            await person.does("enter", and_sees=f"[ ] {OMAR}")

    asyncio.run(scenario())


@pytest.mark.parametrize("tag", catalogue_tags())
def test_every_word_is_translated_and_on_a_screen_of_80_by_24(tag):
    style = union_manifest().styles["everyone"]
    paper, code = BallotPaper(style), bytes(range(32))
    pages = [
        *(lambda at=at: MarkingPage(paper, style, at, False) for at in range(4)),
        lambda: NamePage(paper, style.contests[0]),
        lambda: voter.review_page(style, paper),
        lambda: voter.challenged_page(style, paper.as_ballot("")),
        lambda: voter.trouble_page("", may_retry=True),
        voter.leaving_page,
        lambda: voter.decision_page(code),
        lambda: voter.receipt_page(code),
    ]

    class Stage(App):
        CSS_PATH = Path(app.__file__).with_name(app.Kiosk.CSS_PATH)

    async def scenario():
        async with Stage().run_test(size=(80, 24)) as pilot:
            person = Person(pilot.app, pilot)
            for page in pages:
                with language.speaking(tag):
                    await pilot.app.push_screen(page())
                await pilot.pause()
                screen = pilot.app.screen
                for text in screen.query("Static"):
                    assert screen.can_view_entire(text), person.screen
                    rows = text.visual.get_height(text.styles, text.size.width)
                    assert rows <= max(1, text.size.height), person.screen
                shown.append(person.screen)

    shown = []
    asyncio.run(scenario())
    assert scanned(shown[-1]) == scanned(shown[-2]) == [tracking_digits(code)]
    english = {"the", "your", "you", "ballot", "mark", "leave", "this", "is", "rank", "back"}
    assert bool(english & set(" ".join(shown).lower().split())) == (tag == "en")


def test_the_default_is_the_ballot_s_main_language_or_the_clerk_s():
    manifest = translated_manifest()
    assert Languages(manifest).offered == ("en", "es", "ar", "de", "fr")
    typed = None, "español", "FR", "es_MX"
    assert [Languages(manifest, one).default for one in typed] == ["en", "es", "fr", "es"]
    with pytest.raises(InputError, match="has only en, es, ar, de, fr"):
        Languages(manifest, "Welsh")


def test_a_name_written_in_any_language_is_marked_on_the_list():
    style = translated_manifest().styles["everyone"]
    chair = replace(style.contests[0], name_lines=("line",))
    for tag in chair.languages:
        for typed in (OMAR, "omar said"):
            paper = BallotPaper(style)
            paper.write(chair.in_language(tag), typed)
            assert paper.ranks(chair) == {"omar": 1}
