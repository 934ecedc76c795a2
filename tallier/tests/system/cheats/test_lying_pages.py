"""A member's phone alters the voting page. She has only her printed card and her e-mails.

The page runs in a browser. The notices follow the server's log, and arrive at a real SMTP server.
"""

from itertools import count

import pytest
from helpers.cards import codes_on, read_cards
from helpers.careful_members import Advice, CarefulMember, infect
from helpers.coded_societies import coded_society
from helpers.elections import command
from helpers.handsets import link_of
from helpers.mail_servers import mail_provider
from helpers.phones import read_mailing
from helpers.societies import URL

from ballotmesh.roles.officer.polling.box import BallotBox

ZOE = "Zoë Müller"
MEMBERS = "Member no.,Name,Email,Style\n" + "".join(
    f"{number},Member {number},m{number}@example.org,inland\n" for number in range(1, 13)
)


class Town:
    """One election, in which each test has a member of its own."""

    def __init__(self, society, server, provider, phone):
        self.society, self.server, self.provider, self.phone = society, server, provider, phone
        self.cards = read_cards(phone, society.registrar.folder / "letters")
        self.numbers, self.is_mail_late = count(1), False

    def mail_of(self, number):
        if not self.is_mail_late:
            folder = self.society.registrar.folder
            command("registrar", "mail", "notices", folder, "--once", "--url", self.server.url)
        return self.provider.messages(f"m{number}@example.org")


@pytest.fixture(scope="module")
def town(shared_handset, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lying")
    with coded_society(folder) as society, mail_provider(folder) as provider:
        society.issue(MEMBERS)
        BallotBox(society.election).open()
        provider.set_up(society.registrar.folder)
        with society.serving() as server:
            yield Town(society, server, provider, shared_handset)


@pytest.fixture
def number(town):
    town.is_mail_late = False
    return next(town.numbers)


@pytest.fixture
def member(town, number):
    return CarefulMember(town.cards[number - 1], lambda: town.mail_of(number))


@pytest.fixture
def phone_with(town, number):
    """Opens her letter's link. The page is altered by that script, if there is one."""

    def sign_in(script=None, link=None):
        phone = town.phone
        phone.start_afresh()
        if script:
            infect(phone)
        phone.open(link or link_of(town.society, number, town.server))
        phone.reaches("Mark your ballot")
        if script:
            phone.run(f"() => {{ {script} }}")
        return phone

    return sign_in


@pytest.mark.long
def test_a_member_votes_and_revotes_and_the_codes_match_her_card(member, phone_with):
    phone = phone_with()
    phone.reads("No ballot has been cast with this code yet")
    for number, names in enumerate([(ZOE, "Ada", "Cy"), ("Seán O'Neill", "Bo"), ()], 1):
        member.vote(phone, *names)
        phone.reaches("Cast: now check it with your card")
        phone.reads(f"This is ballot number {number}")
        assert member.check(phone) == {Advice.TICK}
        assert member.highest_number() == number
        phone.press("Hide the codes")
        phone.reaches("Your ballot is cast")
        phone.press("Vote again")
        phone.reads(f"The last ballot cast with this code is ballot number {number}")
    assert member.read_mail_later() == set()

    phone.reads("Your card cannot check another ballot")
    member.vote(phone, ZOE)
    phone.reaches("Cast, but NOT checked: your card is used up")
    assert member.check(phone) == {Advice.NO_CODES, Advice.NO_COLUMN}


@pytest.mark.long
def test_a_page_that_changes_a_mark(member, phone_with):
    phone = phone_with("malware.encrypts = malware.marking('mayor', 'sean')")
    member.vote(phone, ZOE, "Ada")
    assert member.check(phone) == {Advice.DIFFERS}
    assert codes_on(phone)["Council"] == member.card.codes_for(["Ada"], 1)["Council"]


@pytest.mark.long
def test_a_page_that_shows_the_changed_mark_s_code_under_her_choice(member, phone_with):
    phone = phone_with("""
        malware.encrypts = malware.opens = malware.marking('mayor', 'sean');
        malware.shows = (opened, number) => {
          opened[0].choices[0].id = 'zoe';
          return { opened, number };
        }""")
    member.vote(phone, ZOE)
    assert codes_on(phone)["Mayor"] == {ZOE: member.card.tables["Mayor"]["Seán O'Neill"][0]}
    assert member.check(phone) == {Advice.DIFFERS}


def test_a_page_that_adds_a_mark(member, phone_with):
    phone = phone_with("malware.encrypts = malware.marking('council', 'ada', 'cy')")
    member.vote(phone, ZOE, "Ada")
    shown, printed = codes_on(phone), member.card.codes_for([ZOE, "Ada"], 1)
    differing = [
        row for name in shown for row in shown[name] if shown[name][row] != printed[name][row]
    ]
    assert differing == ["Number of marks: 1"]
    assert member.check(phone) == {Advice.DIFFERS}


@pytest.mark.long
def test_a_page_that_fills_a_blank_contest_and_shows_nothing_of_it(member, phone_with):
    phone = phone_with("""
        malware.encrypts = malware.marking('council', 'cy');
        malware.shows = (opened, number) => ({ opened: opened.slice(0, 1), number })""")
    member.vote(phone, ZOE)
    assert codes_on(phone) == {"Mayor": member.card.codes_for([ZOE], 1)["Mayor"]}
    assert member.check(phone) == {Advice.DIFFERS}


@pytest.mark.long
def test_a_page_that_casts_twice_and_shows_the_old_codes(member, phone_with):
    phone = phone_with("""
        malware.shows = async (opened, number) => {
          await malware.castForSean();
          return { opened, number };
        }""")
    member.vote(phone, ZOE)
    assert codes_on(phone) == member.card.codes_for([ZOE], 1)
    assert member.check(phone) == {Advice.DIFFERS, Advice.NOT_HERS}


def test_a_page_that_feigns_a_failure_and_changes_her_second_try(town, member, phone_with):
    phone = phone_with("""
        let first;
        malware.shows = (opened, number) => (first ??= { opened, number });
        malware.insteadOfCodes = () => 'refused'""")
    member.vote(phone, ZOE)
    phone.reaches("This ballot was NOT cast")
    assert member.check(phone) == {Advice.NO_CODES}
    assert member.highest_number() == 1

    # She tries again on the same phone, against the card's advice, and the e-mail is slow.
    phone.run("""() => {
        malware.encrypts = malware.marking('mayor', 'sean');
        malware.insteadOfCodes = () => null;
    }""")
    phone.press("Start again")
    phone.press("Vote again")
    member.vote(phone, ZOE)
    town.is_mail_late = True
    assert member.check(phone) == {Advice.TICK}
    town.is_mail_late = False
    assert member.read_mail_later() == {Advice.HIGHER}


@pytest.mark.long
def test_a_page_that_casts_nothing_and_has_no_codes_today(member, phone_with):
    phone = phone_with("malware.insteadOfCasting = () => 'cast'")
    member.vote(phone, ZOE)
    phone.reaches("Your ballot is cast")
    assert member.check(phone) == {Advice.NO_CODES}
    assert member.highest_number() == 0


@pytest.mark.long
def test_a_page_that_uses_up_her_columns_first(member, phone_with):
    phone = phone_with("""
        malware.insteadOfCasting = async () => {
          for (let ballot = 1; ballot <= 4; ballot++) await malware.castForSean();
          return 'no-column';
        }""")
    member.vote(phone, ZOE)
    phone.reaches("your card is used up")
    assert member.check(phone) == {Advice.NO_CODES, Advice.NOT_HERS, Advice.NO_COLUMN}


@pytest.mark.long
def test_a_page_that_votes_again_later_is_undone_by_a_new_letter(town, number, member, phone_with):
    phone = phone_with("/* It does nothing while she looks. */")
    member.vote(phone, ZOE)
    assert member.check(phone) == {Advice.TICK}
    phone.run("() => malware.castForSean()")
    assert member.read_mail_later() == {Advice.HIGHER, Advice.NOT_HERS}

    letters = town.society.registrar.reissue(str(number))
    town.society.hand_over()
    refusal = phone.run("() => malware.castForSean().catch((error) => error.reason)")
    assert refusal == "withdrawn-credential"
    [card], [letter] = read_cards(phone, letters), read_mailing(letters)
    earlier = len(town.mail_of(number))
    member = CarefulMember(card, lambda: town.mail_of(number)[earlier:])
    clean = phone_with(link=letter["voting_link"].replace(URL, town.server.url))
    member.vote(clean, ZOE)
    assert member.check(clean) == {Advice.TICK}
