"""A registrar's folder: the key, the members and the roll. Only its letters hold any code."""

import secrets
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

from ballotmesh.protocol.return_codes.handover import SECRETS_NAME
from ballotmesh.protocol.roll.entries import Amendment
from ballotmesh.protocol.wire import Signer
from ballotmesh.roles.key_files import RegistrarKeyFile
from ballotmesh.roles.officer.file_names import PANEL_NAME, PUBLIC_NAME
from ballotmesh.roles.registrar.directory import Directory, Enrolled
from ballotmesh.roles.registrar.letters import contact_line
from ballotmesh.roles.registrar.members import Member, identity_of
from ballotmesh.roles.registrar.public_file import PublicFile, read_for_registrar
from ballotmesh.roles.registrar.stationery import Stationery
from ballotmesh.store.registrar import RegistrarStore
from ballotmesh.support import system
from ballotmesh.support.errors import BallotmeshError, InputError
from ballotmesh.support.files import replacing

ROLL_NAME = "roll.jsonl"
DATABASE_NAME = "registrar.sqlite"


class RegistrarFolder:
    def __init__(self, folder: Path) -> None:
        if not (folder / DATABASE_NAME).is_file():
            cause = (
                f"is no registrar's folder. Give the one that has {DATABASE_NAME} in it. Only if "
                "you have none yet, make one with `ballotmesh registrar init`."
            )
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
        system.make_private_folder(folder)
        path = folder / DATABASE_NAME
        with closing(RegistrarStore(path, create=True)) as store, store.transaction():
            store.set("seed", store.setting("seed") or seed or secrets.token_bytes(32))
        registrar = cls(folder)
        RegistrarKeyFile(registrar.public_key).write(folder)
        return registrar

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    @cached_property
    def public(self) -> PublicFile:
        """What its roll is for."""
        self._require_roll()
        panel = self.folder / PANEL_NAME
        return read_for_registrar(panel if panel.is_file() else self.folder / PUBLIC_NAME)

    @property
    def watching_signer(self) -> Signer:
        """The registrar is a watcher by her own key."""
        return self._signer

    @property
    def url(self) -> str:
        """Where the letters say that the voting page is."""
        return self._store.setting("url") or ""

    @property
    def contact(self) -> str:
        """Whom the letters name, if the registrar has said."""
        return self._store.setting("contact") or ""

    def set_contact(self, text: str) -> None:
        self._store.set("contact", contact_line(text))

    def stationery(self, *, is_replacement: bool = False) -> Stationery:
        language = self._store.setting("language") or ""
        return Stationery(self.public, self.url, self.contact, is_replacement, language)

    def set_language(self, tag: str, members: Iterable[str] = ()) -> list[Member]:
        """For them, or else for all who have none of their own. An empty `tag` takes it away."""
        self._require_roll()
        with self._store.transaction():
            found = [self.find(text).member for text in members]
            for member in found:
                self._store.set_language(identity_of(member.label), tag)
            if not found:
                self._store.set("language", tag)
        return [replace(member, language=tag) for member in found]

    def with_same_key(self, folder: Path) -> Self:
        return self.create(folder, self._store.setting("seed"))

    def read_election(self, public_file: Path) -> PublicFile:
        public = read_for_registrar(public_file)
        if public.scope.registrar_key != self.public_key:
            terms = "panel" if public.panel else "charter"
            raise InputError(f"its {terms} does not name this registrar", public_file)
        return public

    @property
    def directory(self) -> Directory:
        self._require_roll()
        return self._directory

    def find(self, text: str) -> Enrolled:
        self._require_roll()
        return self._directory.find(text)

    def write_roll(self) -> Path:
        """The file for the officer. It names nobody."""
        self._require_roll()
        path = self.folder / ROLL_NAME
        with self._store.transaction():
            # First, so that the roll never names a credential whose secret is not beside it.
            if self.secrets_file:
                _write_lines(self.secrets_file, self._store.parcels())
            _write_lines(path, self.roll.lines())
        return path

    @property
    def secrets_file(self) -> Path | None:
        """With return codes, it goes to the officer with the roll. Only she can open it."""
        return self.folder / SECRETS_NAME if self.public.code_parties else None

    def _require_roll(self) -> None:
        if self.roll.digest is None:
            raise BallotmeshError("there is no roll yet. Make it with `ballotmesh credentials`.")

    def _amend(self, amendment: Amendment) -> None:
        scope, (_, previous) = self.public.scope, self.roll.last_entry()
        self.roll.amend(amendment.signed(self._signer, previous), scope)


def _write_lines(path: Path, lines: Iterable[bytes]) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        file.writelines(lines)
