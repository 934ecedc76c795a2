"""Who has each credential. This never leaves the registrar's computer."""

from collections.abc import Iterator
from typing import NamedTuple

from ballotmesh.roles.registrar.doubles import has_email
from ballotmesh.roles.registrar.emails import is_email
from ballotmesh.roles.registrar.members import Member, identity_of, plain_label
from ballotmesh.store.registrar import CheckIn, MemberRow, RegistrarStore
from ballotmesh.support.errors import BallotmeshError, InputError
from ballotmesh.support.spelling import fold, quote


class Enrolled(NamedTuple):
    member: Member
    credential: bytes
    # In Unix seconds, when they last cast a ballot in a booth.
    checked_in_at: int | None
    # Their first credential, by which the roll knows them.
    key: bytes


class Directory:
    def __init__(self, store: RegistrarStore) -> None:
        self._store = store

    def add(self, member: Member) -> bool:
        """False if someone has that label already."""
        details = member.label, member.name, member.email, member.address, member.other_emails
        identity, name = identity_of(member.label), fold(member.name)
        return self._store.add_member(identity, name, member.row, *details, member.language)

    def has(self, label: str) -> bool:
        return bool(self._store.members_by("identity", identity_of(label)))

    def with_codes(self) -> Iterator[Member]:
        """Everyone who has not been struck off."""
        return map(_member, self._store.valid_members())

    def find(self, text: str) -> Enrolled:
        """A member who may vote, by number, or by a name or email address that nobody else has."""
        rows = self._store.members_by("identity", identity_of(text))
        if not rows and fold(text):
            rows = self._store.members_by("folded_name", fold(text))
        if not rows and is_email(text):
            email = plain_label(text)
            rows = [row for row in self._store.valid_members() if has_email(_member(row), email)]
        if not rows:
            raise InputError(f"{quote(text)} is no member's number, name or email address")
        if len(rows) > 1:
            raise InputError(f"{len(rows):,} members go by {quote(text)}; give the number")
        (row,) = rows
        if not row.is_valid:
            raise BallotmeshError(f"member {quote(row.label)} was struck off the roll")
        return _enrolled(row)

    def everyone(self) -> list[Enrolled]:
        """Those who have not been struck off, in the list's order."""
        return sorted(map(_enrolled, self._store.valid_members()), key=lambda one: one.member.row)

    def current(self, key: bytes) -> Enrolled | None:
        """As they are at this moment, by their first credential. None once they are struck off."""
        row = self._store.member_with_key(key)
        return _enrolled(row) if row.is_valid else None

    def check_ins_after(self, entry: int) -> list[CheckIn]:
        return self._store.check_ins_after(entry)

    def set_email(self, member: Member, email: str) -> None:
        self._store.set_email(identity_of(member.label), email)

    def with_key(self, key: bytes) -> Member:
        return _member(self._store.member_with_key(key))


def _member(row: MemberRow) -> Member:
    details = row.label, row.name, row.group, row.email, row.address, row.other_emails
    return Member(*details, row=row.row, language=row.language)


def _enrolled(row: MemberRow) -> Enrolled:
    return Enrolled(_member(row), row.credential, row.checked_in_at, row.member)
