"""The letters, as members and the registrar see them."""

import csv
import re
import shutil
import tarfile
from unittest import mock

import pytest
from helpers.coded_societies import coded_society
from helpers.elections import command, referendum
from helpers.mail_servers import PASSWORD
from helpers.mailed_members import ADA, BO, CY, DI, EVERYONE, MEMBERS, mail, numbered
from helpers.paths import RELEASES
from helpers.phones import read_mailing

from ballotmesh.protocol.roll.codes import CODE_PATTERN
from ballotmesh.roles.registrar import Registrar
from ballotmesh.roles.registrar.mail import outbox
from ballotmesh.support.files import locked


def codes_sent(provider, address):
    return [CODE_PATTERN.search(one.get_content())[0] for one in provider.messages(address)]


def code_in(folder):
    return next(iter(read_mailing(folder)))["voting_code"]


def refusing(step, reply, *addresses):
    return lambda at, address: reply if at == step and address in addresses else None


def test_each_member_gets_their_own_link_once(club, provider):
    assert mail(club, "letters", "--json").json["sent"] == 4
    again = mail(club, "letters", "--json").json
    assert (again["sent"], again["sent_before"]) == (0, 4)
    assert provider.recipients() == EVERYONE
    for number, message in enumerate(provider.messages(), 1):
        letter, text = club.letter(number), message.get_content()
        assert f"\n{letter['voting_link']}\n" in text
        assert set(CODE_PATTERN.findall(text)) == {letter["voting_code"]}
        assert letter["Name"] in message["Subject"] and letter["key_fingerprint"] in text


def test_a_return_code_card_is_announced_and_never_sent(provider, tmp_path):
    with coded_society(tmp_path, referendum()) as society:
        society.issue(MEMBERS)
        provider.set_up(society.registrar.folder)
        mail(society, "letters")
    cards = (tmp_path / "registrar/letters/cards-0001.html").read_text("utf-8")
    on_cards = re.findall(r"<td[^>]*>(\d+\s\d+)</td>", cards)
    text = "".join(one.get_content() for one in provider.messages())
    assert text.count("comes by post") == 4
    assert on_cards and not any(code in text for code in on_cards)


def test_a_replacement_that_has_a_card_is_e_mailed_only_on_request(provider, tmp_path):
    with coded_society(tmp_path, referendum()) as society:
        society.issue(MEMBERS)
        provider.set_up(society.registrar.folder)
        folder = society.registrar.reissue("1")
        assert f"Row 2, Ada Lund (1): {ADA}: post the" in mail(society, "letters").err
        assert provider.recipients() == [BO, CY, DI]
        assert mail(society, "status", "--json").json["letters"]["waiting"] == 0
        mail(society, "letters", "--member", "1")
    assert codes_sent(provider, ADA) == [code_in(folder)]


def test_neither_the_password_nor_a_code_is_written_or_shown(club, provider):
    link = club.letter(2)["voting_link"]
    provider.refuse = refusing("DATA", f"554 5.7.1 {link} is on a block list", BO)
    ran = mail(club, "letters", status=1)
    assert "is on a block list" in ran.out
    kept = b"".join(path.read_bytes() for path in club.registrar.folder.glob("*.*"))
    for secret in (PASSWORD, *(club.letter(n)["voting_code"] for n in (1, 2))):
        assert secret.encode() not in kept and secret not in ran.out + ran.err


def test_no_cancelled_code_is_sent(club, provider):
    club.registrar.reissue("1")
    newest = club.registrar.reissue("1")
    club.registrar.revoke("2")
    added = club.registrar.add("5", "Eli Ros", email="eli@example.org")
    mail(club, "letters")
    assert set(provider.recipients()) == {ADA, CY, DI, "eli@example.org"}
    assert codes_sent(provider, ADA) == [code_in(newest)]
    assert codes_sent(provider, "eli@example.org") == [code_in(added)]
    assert "replaces your earlier letter" in provider.messages(ADA)[0].get_content()
    assert "replaces your earlier" not in provider.messages("eli@example.org")[0].get_content()


def test_amendments_made_while_the_letters_go_are_heeded(club, provider):
    folders = []

    def amend(_session):
        if not folders:
            with Registrar(club.registrar.folder) as another_terminal:
                another_terminal.revoke("2")
                folders.extend(map(another_terminal.reissue, "13"))

    provider.on_message = amend
    mail(club, "letters")
    assert provider.recipients() == [ADA, CY, DI]
    assert codes_sent(provider, CY) == [code_in(folders[1])]
    mail(club, "letters")
    assert codes_sent(provider, ADA) == [club.letter(1)["voting_code"], code_in(folders[0])]


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-16", "\t"), ("cp1252", ";")])
def test_a_table_with_one_column_sorted_gives_nobody_anothers_code(
    club, provider, encoding, delimiter
):
    rows = list(read_mailing(club.registrar.folder / "letters"))
    codes = [row["voting_code"] for row in rows]
    with (club.registrar.folder / "letters/mail-merge.csv").open("w", encoding=encoding) as file:
        mixed = zip(EVERYONE, reversed(codes), strict=True)
        csv.writer(file, delimiter=delimiter).writerows([("Email", "voting_code"), *mixed])
    mail(club, "letters")
    assert [codes_sent(provider, one) for one in EVERYONE] == [[code] for code in codes]


def test_deleted_letters_are_missed_only_for_those_who_have_not_had_them(club, provider):
    mail(club, "letters", "--member", "Ada Lund")
    shutil.rmtree(club.registrar.folder / "letters")
    club.registrar.reissue("2")
    done = mail(club, "letters", "--json", status=1).json
    assert provider.recipients() == [ADA, BO]
    assert [one["row"] for one in done["refused"]] == [4, 5]
    assert "reissue" in done["refused"][0]["reason"]


def test_those_whom_no_letter_reaches_are_reported_by_row_and_can_be_posted(unlisted, provider):
    cells = [ADA, "", "none", "cy holm@example.org", '"di,berg@example.org"', "eli@example", BO]
    unlisted.issue("No,Email\n" + "".join(f"{n},{cell}\n" for n, cell in enumerate(cells, 1)))
    provider.set_up(unlisted.registrar.folder)
    provider.refuse = refusing("RCPT", "550 5.1.1 No such user", BO)
    out = mail(unlisted, "letters", status=1).out
    assert provider.recipients() == [ADA]
    assert "Row 3, 2: no address" in out
    assert "Row 5, 4: cy holm@example.org: this is not a usable address" in out
    assert f'Row 8, 7: {BO}: "550 5.1.1 No such user"' in out
    to_post = [
        row["voting_code"] for row in read_mailing(unlisted.registrar.folder / "letters-to-post")
    ]
    assert to_post == [unlisted.letter(n)["voting_code"] for n in range(2, 8)]
    status = mail(unlisted, "status", "--json").json["letters"]
    assert (status["sent"], [one["row"] for one in status["unreached"]]) == (1, [*range(3, 9)])


def test_a_mended_address_gets_the_letter(club, provider):
    provider.refuse = refusing("RCPT", "550 5.1.1 No such user", BO)
    mail(club, "letters", status=1)
    assert "not an address" in mail(club, "address", "2", "bo ek@example.org", status=2).err
    assert "reissue" not in mail(club, "address", "2", "bo.ek@example.org").out
    assert f"was sent to {CY}" in mail(club, "address", "3", "holm@example.org").out
    mail(club, "letters")
    assert sorted(provider.recipients()[3:]) == ["bo.ek@example.org", "holm@example.org"]
    assert not (club.registrar.folder / "letters-to-post").exists()


def test_a_letter_that_is_asked_for_again_is_not_taken_for_a_repeat(club, provider):
    mail(club, "letters")
    mail(club, "letters", "--member", BO)
    first, second = provider.messages(BO)
    assert len(provider.messages()) == 5 and first["Message-ID"] != second["Message-ID"]


def test_a_broken_connection_repeats_one_letter_under_the_same_id(club, provider):
    provider.on_message = lambda session: len(provider.envelopes) == 2 and session.transport.abort()
    assert "broke" in mail(club, "letters").err
    assert provider.recipients() == [ADA, BO, BO, CY, DI]
    assert len({one["Message-ID"] for one in provider.messages()}) == 4


def test_a_letter_whose_connection_breaks_before_it_is_taken_goes_in_the_next_run(club, provider):
    def hang_up(step, address):
        if (step, address) == ("RCPT", BO):
            provider.sessions[-1].transport.abort()

    provider.refuse = hang_up
    assert "Still to send: 3" in mail(club, "letters", status=1).err
    provider.refuse = lambda *_: None
    assert "Bo Ek (2), who may get theirs twice" in mail(club, "letters").err
    assert provider.recipients() == [ADA, CY, DI, BO]


def test_messages_are_paced(club, provider):
    mail(club, "test", "--each-minute", 6)
    with (
        mock.patch.object(outbox, "time") as clock,
        mock.patch.object(outbox.Outbox, "pause") as pause,
    ):
        clock.monotonic.return_value = 1_000
        mail(club, "letters")
    assert pause.call_args_list == [mock.call(seconds) for seconds in (0, 10, 10, 10)]


@pytest.mark.parametrize(
    ("step", "reply", "order"),
    [
        ("RCPT", "450 4.2.0 Greylisted", [BO, CY, DI, ADA]),
        ("DATA", "451 4.3.0 Try again", [BO, CY, DI, ADA]),
        ("RCPT", "421 4.7.0 Closing", EVERYONE),
        ("MAIL", "450 4.4.2 Submission rate limit exceeded", EVERYONE),
    ],
)
def test_a_temporary_refusal_is_tried_again(club, provider, step, reply, order):
    replies = [reply]
    provider.refuse = lambda at, _address: replies.pop() if at == step and replies else None
    assert mail(club, "letters", "--json").json["refused"] == []
    assert provider.recipients() == order


@pytest.mark.parametrize(
    ("step", "reply", "words"),
    [
        ("DATA", "550 5.4.5 Daily user sending limit exceeded", "may take a day"),
        ("RCPT", "550 5.4.5 Daily sending quota exceeded", "may take a day"),
        ("DATA", "554 5.2.0 Exception:SubmissionQuotaExceededException", "may take a day"),
        ("DATA", "554 5.7.60 No permission to send as this sender", "--from"),
        ("MAIL", "421 4.3.2 Going down", "Try later"),
    ],
)
def test_a_refusal_of_the_account_stops_the_run_and_blames_no_member(
    club, provider, step, reply, words
):
    provider.refuse = lambda at, _to: reply if at == step and len(provider.envelopes) == 2 else None
    stopped = mail(club, "letters", "--json", status=1).json
    assert (stopped["sent"], stopped["waiting"], stopped["refused"]) == (2, 2, [])
    assert words in stopped["error"]
    provider.refuse = lambda *_: None
    assert "twice" not in mail(club, "letters").err
    assert provider.recipients() == [ADA, BO, DI, CY]


def test_refusals_in_a_row_stop_the_run_but_do_not_hold_up_the_next(unlisted, provider):
    unlisted.issue(numbered(12))
    provider.set_up(unlisted.registrar.folder)
    barred = [f"m{n}@example.org" for n in range(1, 11)]
    provider.refuse = refusing("RCPT", "550 5.7.1 Not allowed", *barred)
    assert "10 messages in a row" in mail(unlisted, "letters", status=1).err
    assert provider.recipients() == []
    mail(unlisted, "letters", status=1)
    assert provider.recipients() == ["m11@example.org", "m12@example.org"]


def test_a_second_sender_is_refused(club, provider):
    with locked(club.registrar.folder / ".mail-letters.lock", ""):
        assert "another command is sending" in mail(club, "letters", status=1).err
    assert provider.recipients() == []


def test_a_released_registrars_folder_sends_its_letters(provider, tmp_path):
    with tarfile.open(RELEASES / "95c639e-p256.tar.xz") as archive:
        archive.extractall(tmp_path, [x for x in archive if x.name.startswith("voting/registrar")])
    office = tmp_path / "voting/registrar"
    provider.set_up(office)
    for number, address in enumerate(EVERYONE, 1):
        command("registrar", "mail", "address", office, number, address)
    command("registrar", "mail", "letters", office)
    codes = [row["voting_code"] for row in read_mailing(office / "letters")]
    codes[2] = code_in(office / "letters-amendment-1")
    assert [codes_sent(provider, one) for one in EVERYONE] == [[code] for code in codes]
