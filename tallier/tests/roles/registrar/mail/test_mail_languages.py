"""Each message is in its own recipient's language."""

from helpers.coded_societies import coded_society
from helpers.elections import command
from helpers.halls import empty_hall
from helpers.mailed_members import ADA, BO, CY, DI, mail, vote, vote_in
from helpers.translated_ballot import (
    BEES,
    BEES_TEXT,
    TITLE,
    translated_document,
    translated_manifest,
)

from ballotmesh.model.manifest import Draft, DraftContest
from ballotmesh.roles.officer.polling.box import BallotBox

MEMBERS = f"""No,Name,Email,Language
1,Ada Lund,{ADA},Spanish
2,Bo Ek,{BO},Deutsch
3,مريم,{CY},ar
4,Di Berg,{DI},
"""


def taken(provider):
    """By address, the language, the subject and the text."""
    messages, _ = provider.messages(), provider.envelopes.clear()
    return {x["To"]: (x["Content-Language"], x["Subject"], x.get_content()) for x in messages}


def test_letters_reminders_and_a_proxys_notices(provider, tmp_path):
    with coded_society(tmp_path, translated_manifest()) as club:
        club.issue(MEMBERS)
        provider.set_up(club.registrar.folder)
        mail(club, "letters")
        letters = taken(provider)
        assert [letters[one][:2] for one in (ADA, BO, CY, DI)] == [
            ("es", f"Código de votación de Ada Lund: {TITLE[1]}"),
            ("de", f"Wahlcode für Bo Ek: {TITLE[0]}"),
            # Without the marks, the name and the title would change places.
            ("en", f"The voting code for \u200eمريم\u200e: \u200e{TITLE[2]}\u200e"),
            ("en", f"The voting code for Di Berg: {TITLE[0]}"),
        ]
        assert letters[CY][2].startswith(f"{TITLE[2]}\n")
        assert letters[BO][2].endswith("\n\nMaschinelle Übersetzung der Hinweise.\n")
        assert letters[DI][2].endswith("who sent you this message.\n")

        command("registrar", "language", club.registrar.folder, "fr", "--member", DI)
        assert mail(club, "letters", "--json").json["sent"] == 0
        mail(club, "letters", "--member", DI)
        language, _, text = taken(provider)[DI]
        assert language == "fr" and club.letter(4)["voting_code"] in text.splitlines()

        club.registrar.give_proxy("1", "2", most=1)
        club.hand_over()
        BallotBox(club.election).open()
        with club.serving() as server:
            mail(club, "reminders", "--url", server.url)
            assert "Sie haben die Vollmacht 1, von Ada Lund" in taken(provider)[BO][2]
            vote(club, 2, proxy=1)
            mail(club, "notices", "--once", "--url", server.url)
    notices = taken(provider)
    assert notices[ADA][2].startswith("Su representante, Bo Ek (2), depositó")
    assert notices[BO][1].startswith("Stimmzettel zu Vollmacht 1 von Bo Ek abgegeben")


def test_a_meeting_is_in_its_agendas_language_and_a_poll_is_named_in_the_members(
    provider, tmp_path
):
    document = translated_document()
    motion = translated_manifest(document | {"contests": document["contests"][1:]})
    first = Draft("Cuentas", contests=[DraftContest("Cuentas", motion=True)], languages=["es"])
    header, *rows = MEMBERS.splitlines()
    with empty_hall(tmp_path, 2, 1) as hall:
        hall.meeting.agenda.add(first)
        hall.issue("\n".join([f"{header},Group", *(f"{row},East plots" for row in rows)]))
        assert [hall.letter(n)["letter_language"] for n in (2, 4)] == ["de", "es"]
        provider.set_up(hall.registrar.folder)
        vote_in(hall, hall.meeting.open(motion), 1)
        mail(hall, "reminders")
        mail(hall, "notices", "--once")
    messages = taken(provider)
    assert f"Votación 1: {BEES[1]}: {BEES_TEXT[1]}" in messages[ADA][2]
    assert BEES_TEXT[2] in messages[CY][1]
