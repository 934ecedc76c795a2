"""Finds one person who is listed twice, or who may be."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from ballotmesh.roles.registrar.emails import emails_in, mailbox_of
from ballotmesh.roles.registrar.members import Member, identity_of
from ballotmesh.store.registrar import sorted_signs
from ballotmesh.support.errors import InputError
from ballotmesh.support.spelling import fold, quote

MOST_SHOWN = 50
# What rows can have in common, from the strongest sign of a double to the weakest.
_IDENTITY, _MAILBOX, _NAME, _ADDRESS = range(4)
_SHARED = {_MAILBOX: "the email address", _NAME: "the name", _ADDRESS: "the postal address"}
_ROWS_SHOWN = 10
_TYPO_LIKENESS = 0.7
_TITLES = frozenset(("mr", "mrs", "ms", "miss", "mx", "dr", "prof"))
_ACCENTS = re.compile("[\u0300-\u036f']")
_PUNCTUATION = re.compile(r'[-.,;:/()"]')


def screen(members: Iterable[Member]) -> list[str]:
    """A line for each set of rows that may be one person. Raises InputError for certain doubles."""
    signs = ((kind, key, one.row, text) for one in members for kind, key, text in _signs(one))
    groups = [
        (kind, rows)
        for (kind, _), group in groupby(sorted_signs(signs), lambda sign: sign[:2])
        if len(rows := {row: text for _, _, row, text in group}) > 1
    ]
    groups.sort(key=lambda group: (group[0], min(group[1])))
    _refuse([rows for kind, rows in groups if kind == _IDENTITY])
    shared: dict[tuple[int, ...], dict[str, None]] = {}
    for kind, rows in groups:
        text = ", ".join(rows[min(rows)].splitlines())
        shared.setdefault(tuple(rows), {})[f"{_SHARED[kind]} {quote(text)}"] = None
    return [f"Rows {_listed(rows)} share {' and '.join(what)}." for rows, what in shared.items()]


class Search(NamedTuple):
    lookalikes: list[Member]
    # The list has names or email addresses, and the newcomer has none to compare with them.
    was_blind: bool


def search(newcomer: Member, members: Iterable[Member]) -> Search:
    """Those whom `newcomer` may be, by mailbox, postal address or a like name."""
    mailboxes, name = _mailboxes(newcomer), _name_words(newcomer)
    address = _address_key(newcomer)
    lookalikes, has_names, has_emails = [], False, False
    for member in members:
        their_mailboxes, their_name = _mailboxes(member), _name_words(member)
        has_names, has_emails = has_names or bool(their_name), has_emails or bool(their_mailboxes)
        if (
            mailboxes & their_mailboxes
            or _is_like(name, their_name)
            or (address and address == _address_key(member))
        ):
            lookalikes.append(member)
    was_compared = (name and has_names) or (mailboxes and has_emails)
    return Search(lookalikes, (has_names or has_emails) and not was_compared)


def has_email(member: Member, email: str) -> bool:
    return fold(email) in map(fold, _emails(member))


def _signs(member: Member) -> Iterator[tuple[int, str, str]]:
    yield _IDENTITY, identity_of(member.label), member.label
    for email in _emails(member):
        yield _MAILBOX, mailbox_of(email), email
    if name := _words(member.name):
        # With middle names and initials, and without.
        for words in (name, [word for word in name if len(word) > 1] or name, {name[0], name[-1]}):
            yield _NAME, " ".join(sorted(words)), member.name
    if address := _address_key(member):
        yield _ADDRESS, address, member.address


def _refuse(groups: list[dict[int, str]]) -> None:
    doubles = sorted(
        (row, label, first)
        for rows in groups
        for first in [min(rows)]
        for row, label in rows.items()
        if row != first
    )
    if not doubles:
        return
    lines = [
        f"  row {row}: {quote(label)} is in row {first} too"
        for row, label, first in doubles[:MOST_SHOWN]
    ]
    if len(doubles) > MOST_SHOWN:
        lines.append(f"  ...and {len(doubles) - MOST_SHOWN:,} more.")
    advice = (
        "Remove the doubles. If they are different people, give each a number, or name a column"
        ' that tells them apart with --column "number=HEADING".'
    )
    raise InputError("\n".join(["some members are listed twice:", *lines, advice]))


def _listed(rows: tuple[int, ...]) -> str:
    *others, last = map(str, rows[:_ROWS_SHOWN])
    if len(rows) > _ROWS_SHOWN:
        others, last = [*others, last], f"{len(rows) - _ROWS_SHOWN:,} more"
    return f"{', '.join(others)} and {last}"


def _emails(member: Member) -> list[str]:
    return emails_in(f"{member.label} {member.email} {member.other_emails}")


def _mailboxes(member: Member) -> set[str]:
    return set(map(mailbox_of, _emails(member)))


def _words(text: str) -> list[str]:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", fold(text)))
    return [word for word in _PUNCTUATION.sub(" ", plain).split() if word not in _TITLES]


def _address_key(member: Member) -> str:
    return "".join(_words(member.address))


def _name_words(member: Member) -> set[str]:
    """A label with no digit and no "@" may be a name."""
    name = member.name or member.label.partition("<")[0]
    return set(_words(name)) if member.name or not re.search(r"[@\d]", name) else set()


def _is_like(one: set[str], other: set[str]) -> bool:
    """They share a word, and the rest of one is left out, shortened or misspelt in the other."""
    return bool(one & other) and any(
        all(any(_is_word_like(word, theirs) for theirs in b - a) for word in a - b)
        for a, b in ((one, other), (other, one))
    )


def _is_word_like(word: str, other: str) -> bool:
    return other.startswith(word) or SequenceMatcher(None, word, other).ratio() >= _TYPO_LIKENESS
