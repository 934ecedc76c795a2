"""A registrar's folder. It keeps no code anywhere but in the letters."""

import secrets
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

from ballotmesh.model.manifest import Manifest
from ballotmesh.protocol import Certificate
from ballotmesh.protocol.roll.codes import new_code, signer_for
from ballotmesh.protocol.roll.entries import Amendment, Change, Heading, credentials_digest
from ballotmesh.protocol.wire import Signer
from ballotmesh.roles.officer.exports import read_public_file
from ballotmesh.roles.officer.file_names import PUBLIC_NAME
from ballotmesh.roles.registrar.directory import Directory, Enrolled
from ballotmesh.roles.registrar.doubles import MOST_SHOWN, search
from ballotmesh.roles.registrar.eligibility import ListOptions
from ballotmesh.roles.registrar.emails import display_name
from ballotmesh.roles.registrar.key_file import write_registrar_key
from ballotmesh.roles.registrar.letters import Mailing, Stationery, contact_line, mailing, page_url
from ballotmesh.roles.registrar.members import (
    Member,
    Styles,
    identity_of,
    open_members,
    plain_label,
    require_printable,
)
from ballotmesh.roles.registrar.review import review_list
from ballotmesh.store.registrar import RegistrarStore
from ballotmesh.support.errors import BallotmeshError, InputError
from ballotmesh.support.files import replacing, write_durably
from ballotmesh.support.progress import Progress, unwatched
from ballotmesh.support.spelling import quote, tidy
from ballotmesh.support.text import printable

ROLL_NAME = "roll.jsonl"
LETTERS_NAME = "letters"
DATABASE_NAME = "registrar.sqlite"
_DOUBLES_NAME = "possible-doubles.txt"
_CHANGED = "changed while it was being read"


class LookalikeError(BallotmeshError):
    """Someone who was to be added may have a code already."""


class Registrar:
    """Letters are on the disk before their credentials are signed, so no code is ever lost."""

    def __init__(self, folder: Path) -> None:
        if not (folder / DATABASE_NAME).is_file():
            cause = "is no registrar's folder. Make one with `ballotmesh registrar init`."
            raise InputError(cause, folder)
        self.folder = folder
        self._store = RegistrarStore(folder / DATABASE_NAME)
        if (seed := self._store.setting("seed")) is None:
            self.close()
            raise InputError("was never finished. Run `ballotmesh registrar init` again.", folder)
        self._signer = Signer(seed)
        self.public_key = self._signer.public_key
        self.roll = self._store.roll
        self._directory = Directory(self._store)

    @classmethod
    def create(cls, folder: Path, seed: bytes = b"") -> Self:
        """One that is there already keeps its key."""
        folder.mkdir(0o700, parents=True, exist_ok=True)
        path = folder / DATABASE_NAME
        with closing(RegistrarStore(path, create=True)) as store, store.transaction():
            store.set("seed", store.setting("seed") or seed or secrets.token_bytes(32))
        registrar = cls(folder)
        write_registrar_key(folder, registrar.public_key)
        return registrar

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    @cached_property
    def election(self) -> tuple[Manifest, Certificate]:
        self._require_roll()
        return read_public_file(self.folder / PUBLIC_NAME)

    @property
    def contact(self) -> str:
        """Whom the letters name, if the registrar has said."""
        return self._store.setting("contact") or ""

    def set_contact(self, text: str) -> None:
        self._store.set("contact", contact_line(text))

    def with_same_key(self, folder: Path) -> Self:
        return self.create(folder, self._store.setting("seed"))

    def read_election(self, public_file: Path) -> tuple[Manifest, Certificate]:
        manifest, certificate = read_public_file(public_file)
        if certificate.charter.terms.registrar_key != self.public_key:
            raise InputError("its charter does not name this registrar", public_file)
        return manifest, certificate

    def issue(
        self,
        public_file: Path,
        members_file: Path,
        url: str,
        progress: Progress = unwatched,
        notify: Callable[[str], None] = lambda _message: None,
        options: ListOptions | None = None,
    ) -> int:
        """Once only: gives every member a credential, and signs the roll. Returns how many."""
        manifest, certificate = self.read_election(public_file)
        stationery = Stationery(manifest, certificate.key_fingerprint, page_url(url), self.contact)
        with self._store.transaction():
            self.require_no_roll()
            count, doubles = review_list(members_file, manifest, options, progress, notify)
            self._write_letters(members_file, options, stationery, count, progress)
            digest = credentials_digest(self.roll.first_credentials())
            self.roll.begin(Heading(stationery.key_fingerprint, count, digest).signed(self._signer))
            self._store.set("url", stationery.url)
            write_durably(self.folder / PUBLIC_NAME, public_file.read_bytes())
            self._report_doubles(doubles, notify)
        return count

    def require_no_roll(self) -> None:
        if self.roll.digest is not None:
            raise BallotmeshError(
                "the roll is signed already. Amend it with `ballotmesh registrar`."
            )

    def find(self, text: str) -> Enrolled:
        self._require_roll()
        return self._directory.find(text)

    def add(
        self,
        label: str,
        name: str = "",
        style: str = "",
        email: str = "",
        address: str = "",
        *,
        is_another_person: bool = False,
        notify: Callable[[str], None] = lambda _message: None,
    ) -> Path:
        """For a member who was left off the list. Returns the folder of their letter."""
        label, name = label.strip(), tidy(name or display_name(label) or display_name(email))
        style_id = Styles(self.election[0]).find(style)
        member = Member(plain_label(label), name, style_id, plain_label(email.strip()), address)
        require_printable(member, "the member")
        with self._store.transaction():
            if self._directory.has(member.label):
                raise InputError(f"{quote(label)} is on the list already")
            if not is_another_person:
                self._require_new(member, notify)
            self._directory.add(member)
            key, folder = self._write_letter(member, is_replacement=False)
            self._amend(Amendment(Change.ADDITION, key, style=member.style_id))
        return folder

    def reissue(self, text: str) -> Path:
        """Returns the folder of the new letter."""
        with self._store.transaction():
            member, old_key, _ = self.find(text)
            key, folder = self._write_letter(member, is_replacement=True)
            self._amend(Amendment(Change.REISSUE, old_key, successor=key))
        return folder

    def revoke(self, text: str) -> None:
        with self._store.transaction():
            self._amend(Amendment(Change.REVOCATION, self.find(text).credential))

    def check_in(self, text: str, ballot_code: bytes) -> None:
        """Vouches that this very ballot is the member's. Doing it again changes nothing."""
        with self._store.transaction():
            member, key, _ = self.find(text)
            if self.roll.claimant(ballot_code) is None:
                self._amend(Amendment(Change.CHECK_IN, key, ballot_code=ballot_code))
                self._store.note_check_in(identity_of(member.label))

    def write_roll(self) -> Path:
        """The file for the officer. It names nobody."""
        self._require_roll()
        path = self.folder / ROLL_NAME
        with self._store.transaction(), replacing(path) as draft, draft.open("wb") as file:
            file.writelines(self.roll.lines())
        return path

    def _require_roll(self) -> None:
        if self.roll.digest is None:
            raise BallotmeshError("there is no roll yet. Make it with `ballotmesh credentials`.")

    def _require_new(self, member: Member, notify: Callable[[str], None]) -> None:
        lookalikes, was_blind = search(member, self._directory.with_codes())
        if lookalikes:
            shown = "; ".join(f"member {one.described}" for one in lookalikes[:MOST_SHOWN])
            raise LookalikeError(
                f"{quote(member.name or member.label)} may have a code already, as {shown}."
                " For a lost letter, reissue instead."
            )
        if was_blind:
            notify(
                f"{quote(member.label)} came with no --name or --email that could be compared with"
                " the list's. Before you send the letter, make sure that they have no other code."
            )

    def _report_doubles(self, lines: list[str], notify: Callable[[str], None]) -> None:
        if not lines:
            return
        path = self.folder / _DOUBLES_NAME
        write_durably(path, "".join(f"{printable(x)}\n" for x in lines).encode(), private=True)
        for line in lines[:MOST_SHOWN]:
            notify(line)
        notify(
            f"Sets of rows that may be one person: {len(lines):,}, all listed in {path}. Each row"
            " has a code. Revoke any second one before you send the letters."
        )

    def _write_letters(
        self,
        members_file: Path,
        options: ListOptions | None,
        stationery: Stationery,
        count: int,
        progress: Progress,
    ) -> None:
        """The second reading of the list. The first has found it sound."""
        with (
            open_members(members_file, stationery.manifest, lambda _again: None, options) as listed,
            mailing(self.folder / LETTERS_NAME, stationery, listed.headings) as letters,
        ):
            done = 0
            for done, member in enumerate(listed.members, 1):
                if not self._directory.add(member):
                    raise InputError(_CHANGED)
                self.roll.enrol(self._give_code(member, stationery, letters), member.style_id)
                progress("Writing the letters", done, count)
            if done != count:
                raise InputError(_CHANGED)

    def _write_letter(self, member: Member, *, is_replacement: bool) -> tuple[bytes, Path]:
        manifest, certificate = self.election
        key, url = certificate.key_fingerprint, self._store.setting("url")
        stationery = Stationery(manifest, key, url, self.contact, is_replacement)
        number = self._store.entry_count()
        folder = self.folder / f"{LETTERS_NAME}-amendment-{number}"
        member = replace(member, cells=(member.label, member.name, member.email, member.address))
        with mailing(folder, stationery, ("member", "name", "email", "address")) as letters:
            return self._give_code(member, stationery, letters), folder

    def _give_code(self, member: Member, stationery: Stationery, letters: Mailing) -> bytes:
        code = new_code()
        letters.add(member, code)
        key = signer_for(code, stationery.key_fingerprint).public_key
        self._store.set_credential(identity_of(member.label), key)
        return key

    def _amend(self, amendment: Amendment) -> None:
        previous = self.roll.digest
        assert previous is not None
        self.roll.amend(amendment.signed(self._signer, previous), self.election[0])
