"""Other people's text stays text, and a doubtful address gets nothing."""

import email
import email.policy

import pytest
from helpers.mail_servers import SENDER, mail_provider
from helpers.mailed_members import ADA, mail
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ballotmesh.roles.registrar.mail.account import make_account
from ballotmesh.roles.registrar.mail.addresses import smtp_address
from ballotmesh.roles.registrar.mail.messages import Wording, compose
from ballotmesh.support.spelling import tidy
from ballotmesh.support.text import printable

HEADERS = [
    *("From", "To", "Subject", "Date", "Message-ID", "Auto-Submitted"),
    *("Content-Type", "Content-Transfer-Encoding", "MIME-Version", "Content-Language"),
]
ENCODED_HEADER = "=?utf-8?q?Ada=0D=0ABcc:_eve@example.org?="
SEEDED = settings(derandomize=True, deadline=None, max_examples=60)


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("Ada.Lund+club@Example.ORG", "Ada.Lund+club@example.org"),
        ("Ada Lund <ada@example.org>", ADA),
        ("mailto:ada@example.org", ADA),
        ("ada@example.org; bo@example.org", ADA),
        ("ada@example.org (work)", ADA),
        ("o'neil@example.org", "o'neil@example.org"),
        ("ada@straße.example", "ada@xn--strae-oqa.example"),
        ("a\u030asa@example.org", "åsa@example.org"),
        ("ada lund@example.org", ""),
        ("ada. lund@example.org", ""),
        ("ada,lund@example.org", ""),
        ("ada@example.co uk", ""),
        ("ada@example,org", ""),
        ("ada..lund@example.org", ""),
        ("ada@@example.org", ""),
        ("a\u200bda@example.org", ""),
        ("=?utf-8?q?eve?=@example.org", ""),
        (f"{'a' * 300}@example.org", ""),
    ],
)
def test_addresses_as_people_type_them(typed, address):
    assert smtp_address(typed) == address


@SEEDED
@given(st.text(), st.text(' \r\n<>,;:"\\()a.é\x85\0'), st.sampled_from(["", "@example.org"]))
def test_an_address_is_one_word_of_one_line(first, second, domain):
    address = smtp_address(first + second + domain)
    assert address.isprintable() and not set(address) & set(' <>,;:"\\()')
    assert address.count("@") == bool(address)


@SEEDED
@given(st.text(min_size=1).map(printable).map(tidy))
@example(ENCODED_HEADER)
@example("Åsa Öberg, " * 17 + "and 李")
def test_a_subject_is_read_as_it_was_written(subject):
    wording = Wording(subject, f"{subject}\n.\n")
    data = compose(make_account("mail.example", SENDER), ADA, wording, "1")
    message = email.message_from_bytes(data, policy=email.policy.default)
    assert data.isascii() and max(map(len, data.split(b"\r\n"))) <= 78
    assert (message.keys(), message["Subject"]) == (HEADERS, subject)
    assert message.get_content() == f"{subject}\r\n.\r\n"


def test_a_name_adds_no_header_no_line_and_no_markup(unlisted, provider):
    names = ["Ada\r\nBcc: eve@example.org\r\n.\r\n", ENCODED_HEADER, "<b>{{ code }}</b> & Co"]
    rows = "".join(f'{n},"{name}",m{n}@example.org\n' for n, name in enumerate(names))
    unlisted.issue(f"No,Name,Email\n{rows}")
    provider.set_up(unlisted.registrar.folder)
    mail(unlisted, "letters")
    assert provider.recipients() == [f"m{n}@example.org" for n in range(3)]
    for message in provider.messages():
        assert (message.keys(), message.get_content_type()) == (HEADERS, "text/plain")
        assert "\nBcc" not in message.get_content()
    assert all(names[n] in provider.messages()[n].get_content() for n in (1, 2))


@pytest.mark.parametrize("has_utf8", [True, False])
def test_international_addresses(unlisted, tmp_path, has_utf8):
    unlisted.issue("No,Email\n1,åsa@example.org\n2,ada@bücher.example\n")
    with mail_provider(tmp_path, enable_SMTPUTF8=has_utf8) as provider:
        provider.set_up(unlisted.registrar.folder)
        done = mail(unlisted, "letters", "--json", status=int(not has_utf8)).json
    assert provider.recipients() == [*["åsa@example.org"] * has_utf8, "ada@xn--bcher-kva.example"]
    assert [one["row"] for one in done["refused"]] == [2] * (not has_utf8)
