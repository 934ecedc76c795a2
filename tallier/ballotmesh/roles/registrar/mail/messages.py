"""Messages in plain text, so that nobody's words can become markup or a header."""

import unicodedata
from datetime import datetime
from email.header import Header
from email.message import EmailMessage
from email.policy import SMTPUTF8
from email.utils import format_datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

import jinja2

from ballotmesh.model.manifest.dates import show_moment
from ballotmesh.roles.registrar.mail.account import Account
from ballotmesh.roles.registrar.members import Member
from ballotmesh.roles.registrar.stationery import Stationery
from ballotmesh.support.language import current, speaking
from ballotmesh.support.language_tags import ENGLISH
from ballotmesh.support.spelling import tidy_lines
from ballotmesh.support.templates import load_template

_POLICY = SMTPUTF8.clone(refold_source="none")
_MOST_SUBJECT_CHARACTERS = 200
# The facts that may be in any script.
_USERS_TEXT = ("title", "subject", "name", "member", "giver", "holder", "proxy", "contact")
# By the direction of our words: its invisible mark, and the kinds of letter that run against it.
_DIRECTIONS = {"ltr": ("\u200e", ("R", "AL")), "rtl": ("\u200f", ("L",))}


class Wording(NamedTuple):
    subject: str
    body: str
    language: str = ENGLISH


def message_to(member: Member, stationery: Stationery, template: str, **facts: object) -> Wording:
    """In the member's language."""
    title, name = stationery.title_for(member).text, member.name or member.label
    facts |= {"title": title, "name": name, "member": member, "contact": stationery.contact}
    with speaking(*stationery.languages_of(member)):
        facts |= {key: _set_apart(facts[key]) for key in _USERS_TEXT if facts.get(key)}
        return render(template, heading=title, stationery=stationery, **facts)


def _set_apart(value: object) -> str:
    """Keeps text of the other direction from reordering the sentence around it.

    Marks do that, where the newer isolates would need every mail program to know them.
    """
    text, (mark, opposed) = str(value), _DIRECTIONS[current().direction]
    is_opposed = any(unicodedata.bidirectional(letter) in opposed for letter in text)
    return f"{mark}{text}{mark}" if is_opposed else text


def render(template: str, **facts: object) -> Wording:
    """A template's first line is the subject."""
    subject, _, body = _template(template).render(facts).partition("\n")
    return Wording(subject[:_MOST_SUBJECT_CHARACTERS], f"{tidy_lines(body)}\n", current().tag)


def compose(account: Account, recipient: str, wording: Wording, message_id: str) -> bytes:
    """`recipient` is from `smtp_address`."""
    name = _encoded(account.sender_name, "From") if account.sender_name else ""
    headers = {
        "From": f"{name}\n <{account.sender}>" if name else account.sender,
        "To": recipient,
        "Subject": _encoded(wording.subject, "Subject"),
        "Date": format_datetime(datetime.now().astimezone()),
        "Message-ID": f"<{message_id}@{account.sender.rpartition('@')[2]}>",
        # So that no out-of-office reply quotes a code back (RFC 3834).
        "Auto-Submitted": "auto-generated",
    }
    message = EmailMessage(_POLICY)
    for header, value in headers.items():
        # Assigning would decode "=?utf-8?q?=0A?=" in a name, which some Pythons then write raw.
        message.set_raw(header, value)
    message.set_content(wording.body, cte="quoted-printable")
    message["Content-Language"] = wording.language
    return message.as_bytes()


def _encoded(text: str, header: str) -> str:
    return Header(text, "utf-8", header_name=header).encode()


@cache
def _template(name: str) -> jinja2.Template:
    path = Path(__file__).with_name("templates") / f"{name}.txt.j2"
    return load_template(path, show_moment=show_moment, set_apart=_set_apart)
