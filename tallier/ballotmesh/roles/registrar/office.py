"""A registrar's folder. It keeps no code anywhere but in the letters."""

import secrets
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from ballotmesh.protocol import Panel
from ballotmesh.protocol.roll.codes import new_code, signer_for
from ballotmesh.protocol.roll.entries import (
    Amendment,
    Change,
    Enrolment,
    Heading,
    WeightedHeading,
    credentials_digest,
)
from ballotmesh.protocol.roll.exchange import ClosingRequest, request_header
from ballotmesh.protocol.roll.rules import EVERY_POLL, LONE_POLL
from ballotmesh.protocol.roll.weights import weight_text
from ballotmesh.protocol.wire import Signer
from ballotmesh.roles.officer.file_names import PANEL_NAME, PUBLIC_NAME
from ballotmesh.roles.registrar.directory import Directory, Enrolled
from ballotmesh.roles.registrar.doubles import MOST_SHOWN, search
from ballotmesh.roles.registrar.eligibility import ListOptions
from ballotmesh.roles.registrar.emails import display_name
from ballotmesh.roles.registrar.groups import Groups
from ballotmesh.roles.registrar.key_file import write_registrar_key
from ballotmesh.roles.registrar.letters import Stationery, contact_line, mailing, page_url
from ballotmesh.roles.registrar.members import (
    Member,
    identity_of,
    open_members,
    plain_label,
    require_printable,
)
from ballotmesh.roles.registrar.public_file import PublicFile, read_for_registrar
from ballotmesh.roles.registrar.review import Review, review_list
from ballotmesh.roles.registrar.weighing import added_weight
from ballotmesh.store.registrar import RegistrarStore
from ballotmesh.support import limits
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
    """Letters are on the disk before their credentials are committed, so no code is ever lost."""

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
    def public(self) -> PublicFile:
        """What its roll is for."""
        self._require_roll()
        panel = self.folder / PANEL_NAME
        return read_for_registrar(panel if panel.is_file() else self.folder / PUBLIC_NAME)

    def require_panel(self, step: str) -> Panel:
        if self.public.panel is None:
            raise BallotmeshError(
                f"cannot {step}: this roll is a lone election's. When voting ends, give the "
                "officer the last one, from `ballotmesh registrar export`."
            )
        return self.public.panel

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

    def with_same_key(self, folder: Path) -> Self:
        return self.create(folder, self._store.setting("seed"))

    def read_election(self, public_file: Path) -> PublicFile:
        public = read_for_registrar(public_file)
        if public.scope.registrar_key != self.public_key:
            terms = "panel" if public.panel else "charter"
            raise InputError(f"its {terms} does not name this registrar", public_file)
        return public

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
        public = self.read_election(public_file)
        data = public_file.read_bytes()
        stationery = Stationery(public, page_url(url), self.contact)
        with self._store.transaction():
            self.require_no_roll()
            review = count, doubles, scaled = review_list(
                members_file, public, options, progress, notify
            )
            self._write_letters(members_file, options, stationery, review, progress)
            digest = credentials_digest(self.roll.first_credentials(scaled is not None))
            heading = Heading(public.scope.pinned, count, digest)
            if scaled:
                heading = WeightedHeading(**asdict(heading), weight_decimals=scaled.decimals)
            self.roll.begin(heading.signed(self._signer))
            self._store.set("url", stationery.url)
            # From a run that was cut short before it signed anything.
            (self.folder / PANEL_NAME).unlink(missing_ok=True)
            write_durably(self.folder / public.name, data)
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

    def with_key(self, member: bytes) -> Member:
        """The one whom the roll knows by that first credential."""
        return self._directory.with_key(member)

    def add(
        self,
        label: str,
        name: str = "",
        style: str = "",
        email: str = "",
        address: str = "",
        *,
        weight: str = "",
        options: ListOptions | None = None,
        is_another_person: bool = False,
        notify: Callable[[str], None] = lambda _message: None,
    ) -> Path:
        """For a member who was left off the list. Returns the folder of their letter."""
        label, name = label.strip(), tidy(name or display_name(label) or display_name(email))
        options, census = options or ListOptions(), self.roll.weights()
        groups = {group for group, _ in census} - {""}
        group = Groups(self.public, (*groups, *options.groups)).find(
            style or ("" if groups else None)
        )
        whole = added_weight(weight, group, census, self.roll.weight_decimals, self.public, options)
        member = Member(plain_label(label), name, group, plain_label(email.strip()), address)
        require_printable(member, "the member")
        with self._store.transaction():
            if self._directory.has(member.label):
                raise InputError(f"{quote(label)} is on the list already")
            if not is_another_person:
                self._require_new(member, notify)
            self._directory.add(member)
            code, key = self._new_code(member)
            self._amend(Amendment(Change.ADDITION, key, style=group, weight=whole))
            self.roll.require_countable()
            return self._write_letter(member, code, key, is_replacement=False)

    def reissue(self, text: str) -> Path:
        """Returns the folder of the new letter."""
        with self._store.transaction():
            member, old_key, *_ = self.find(text)
            code, key = self._new_code(member)
            self._amend(Amendment(Change.REISSUE, old_key, successor=key))
            return self._write_letter(member, code, key, is_replacement=True)

    def revoke(self, text: str) -> list[Member]:
        """Returns the members whose votes they held, who now have them back."""
        with self._store.transaction():
            found = self.find(text)
            givers = self.givers_to(found)
            for giver in (*givers, *([found.member] if self.proxy_of(found) else ())):
                self.return_proxy(giver.label)
            self._amend(Amendment(Change.REVOCATION, found.credential))
        return givers

    def allow_proxies(self, most: int) -> None:
        """Once only: how many one member may hold."""
        if not 0 < most <= limits.MAX_PROXIES:
            raise InputError(f"a cap on proxies is from 1 to {limits.MAX_PROXIES:,}")
        with self._store.transaction():
            if self.roll.most_proxies() != most:
                self._amend(Amendment(Change.PROXY_CAP, most_proxies=most))

    def give_proxy(self, giver: str, holder: str, most: int | None = None) -> int:
        """Returns its number on the holder's page. `most` is as for `allow_proxies`."""
        with self._store.transaction():
            given, holding = self.find(giver), self.find(holder)
            if most is not None:
                self.allow_proxies(most)
            if not self.roll.most_proxies():
                raise BallotmeshError(
                    "the roll allows no proxies yet. Say how many one member may hold, with "
                    "--most-proxies N. That cannot be changed later."
                )
            if given == holding or self.roll.grant_of(given.key).holder != holding.key:
                self._amend(Amendment(Change.PROXY, given.credential, proxy=holding.credential))
            return self.roll.grant_of(given.key).slip

    def return_proxy(self, giver: str) -> None:
        with self._store.transaction():
            self._amend(Amendment(Change.PROXY_RETURN, self.find(giver).credential))

    def proxy_of(self, giver: Enrolled) -> Member | None:
        grant = self.roll.grant_of(giver.key)
        return self.with_key(grant.holder) if grant.slip else None

    def givers_to(self, holder: Enrolled) -> list[Member]:
        return [self.with_key(grant.member) for grant in self.roll.proxies_held(holder.key)]

    def check_in(self, text: str, ballot_code: bytes, poll: int = 0) -> None:
        """Vouches that this very ballot is the member's vote. Doing it again changes nothing."""
        with self._store.transaction():
            member, key, *_ = self.find(text)
            if not self.roll.is_claimed(ballot_code, poll or LONE_POLL):
                self._amend(Amendment(Change.CHECK_IN, key, ballot_code=ballot_code, poll=poll))
                self._store.note_check_in(identity_of(member.label))

    def check_in_on_paper(self, members: Iterable[str], poll: int = 0) -> None:
        """One paper ballot is handed out for each of these members' votes, or for none."""
        with self._store.transaction():
            for found in map(self.find, members):
                try:
                    self._amend(Amendment(Change.PAPER_CHECK_IN, found.credential, poll=poll))
                except InputError as error:
                    raise InputError(error.cause, place=str(found.member)) from None

    def close_poll(self, poll: int, claims_digest: bytes = b"") -> bool:
        """False if that poll is closed already, or the roll is sealed."""
        self.require_panel("close a poll")
        with self._store.transaction():
            if self.roll.closing_of(poll):
                return False
            self._amend(Amendment(Change.CLOSING, poll=poll, claims_digest=claims_digest))
        return True

    def close_as_asked(self, request: ClosingRequest) -> bool:
        panel = self.require_panel("close a poll")
        if not request.is_signed(panel.tallier_key, panel.digest):
            raise BallotmeshError(
                f"the officer did not sign the request to close poll {request.poll}"
            )
        return self.close_poll(request.poll, request.claims_digest)

    def seal(self) -> None:
        """Every poll that is not closed yet closes on the roll as it is now."""
        self.require_panel("seal the roll")
        with self._store.transaction():
            if not self.roll.closing_of(EVERY_POLL):
                self._amend(Amendment(Change.SEAL))

    def request_header(self, body: bytes) -> str:
        return request_header(self._signer, self.public.scope.pinned, body)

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
        review: Review,
        progress: Progress,
    ) -> None:
        """The second reading of the list. The first has found it sound."""
        with (
            open_members(members_file, stationery.public, lambda _again: None, options) as listed,
            mailing(self.folder / LETTERS_NAME, stationery, listed.headings) as letters,
        ):
            done, (count, _, scaled) = 0, review
            for done, member in enumerate(listed.members, 1):
                weight = scaled.weights.get(member.weight) if scaled else 0
                if weight is None or not self._directory.add(member):
                    raise InputError(_CHANGED)
                code, key = self._new_code(member, stationery.key_fingerprint)
                letters.add(member, code, weight_text(weight, scaled.decimals) if scaled else "")
                self.roll.enrol(Enrolment(key, member.group, weight))
                progress("Writing the letters", done, count)
            if done != count:
                raise InputError(_CHANGED)

    def _write_letter(self, member: Member, code: str, key: bytes, *, is_replacement: bool) -> Path:
        """In the transaction of its amendment, so that a refused one leaves no letter."""
        stationery = Stationery(self.public, self.url, self.contact, is_replacement)
        folder = self.folder / f"{LETTERS_NAME}-amendment-{self.roll.last_entry()[0]}"
        member = replace(member, cells=(member.label, member.name, member.email, member.address))
        with mailing(folder, stationery, ("member", "name", "email", "address")) as letters:
            letters.add(member, code, self.roll.shown_weight(key))
        return folder

    def _new_code(self, member: Member, pinned: bytes = b"") -> tuple[str, bytes]:
        code = new_code()
        key = signer_for(code, pinned or self.public.scope.pinned).public_key
        self._store.set_credential(identity_of(member.label), key)
        return code, key

    def _amend(self, amendment: Amendment) -> None:
        scope, (_, previous) = self.public.scope, self.roll.last_entry()
        self.roll.amend(amendment.signed(self._signer, previous), scope)
