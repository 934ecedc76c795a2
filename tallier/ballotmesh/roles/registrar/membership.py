"""Who is on the roll: gives members their codes, replaces them, and strikes members off."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

from ballotmesh.counting import weight_text
from ballotmesh.model.manifest import Manifest
from ballotmesh.protocol.roll.codes import new_code, signer_for
from ballotmesh.protocol.roll.entries import (
    Amendment,
    Change,
    Enrolment,
    Heading,
    WeightedHeading,
    credentials_digest,
)
from ballotmesh.roles.officer.file_names import PANEL_NAME
from ballotmesh.roles.page_address import page_url
from ballotmesh.roles.registrar.addressee import Addressee
from ballotmesh.roles.registrar.cards import CARDS_PATTERN, Cards
from ballotmesh.roles.registrar.doubles import MOST_SHOWN, search
from ballotmesh.roles.registrar.eligibility import ListOptions
from ballotmesh.roles.registrar.emails import display_name
from ballotmesh.roles.registrar.groups import Groups
from ballotmesh.roles.registrar.letters import mailing, print_folder
from ballotmesh.roles.registrar.members import (
    Member,
    identity_of,
    open_members,
    plain_label,
    require_printable,
)
from ballotmesh.roles.registrar.return_codes import drawing_secrets
from ballotmesh.roles.registrar.review import Review, review_list
from ballotmesh.roles.registrar.stationery import Stationery
from ballotmesh.roles.registrar.votes import Votes
from ballotmesh.roles.registrar.weighing import added_weight
from ballotmesh.support.errors import BallotmeshError, InputError
from ballotmesh.support.files import write_durably
from ballotmesh.support.progress import Progress, unwatched
from ballotmesh.support.spelling import quote, tidy
from ballotmesh.support.text import printable

LETTERS_NAME = "letters"
_DOUBLES_NAME = "possible-doubles.txt"
_CHANGED = "changed while it was being read"


class LookalikeError(BallotmeshError):
    """Someone who was to be added may have a code already."""


class Membership(Votes):
    """Letters are on the disk before their credentials are committed, so no code is ever lost."""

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
        language = options.language if options else ""
        stationery = Stationery(public, page_url(url), self.contact, language=language)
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
            self._store.set("language", language)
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

    def add(
        self,
        label: str,
        name: str = "",
        style: str = "",
        email: str = "",
        address: str = "",
        *,
        weight: str = "",
        language: str = "",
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
        email = plain_label(email.strip())
        member = Member(plain_label(label), name, group, email, address, language=language)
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

    def renew_cards(self, progress: Progress = unwatched) -> Path:
        """A new card for every member, which cancels no code or ballot. Returns their folder."""
        manifest = self.require_cards()
        stationery = self.stationery(is_replacement=True)
        with self._store.transaction():
            folder = self.folder / f"new-cards-{sum(1 for _ in self._store.parcels())}"
            with (
                print_folder(folder, CARDS_PATTERN) as draft,
                drawing_secrets(self.public, self._signer, self._store) as draw,
            ):
                cards = Cards(draft, stationery, manifest, keeps_letter=True)
                for done, found in enumerate(everyone := self._directory.everyone(), 1):
                    secret = draw(found.credential)
                    if style := self.public.style_with_codes(found.member.group):
                        cards.add(Addressee.of(found.member), style, secret)
                    progress("Writing the cards", done, len(everyone))
                cards.flush()
        return folder

    def require_cards(self) -> Manifest:
        if not (self.public.code_parties and self.public.manifest):
            raise BallotmeshError("there are no cards: this roll's election has no return codes")
        return self.public.manifest

    def revoke(self, text: str) -> list[Member]:
        """Returns the members whose votes they held, who now have them back."""
        with self._store.transaction():
            found = self.find(text)
            givers = self.givers_to(found)
            for giver in (*givers, *([found.member] if self.proxy_of(found) else ())):
                self.return_proxy(giver.label)
            self._amend(Amendment(Change.REVOCATION, found.credential))
        return givers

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
            drawing_secrets(stationery.public, self._signer, self._store) as draw,
        ):
            done, (count, _, scaled) = 0, review
            for done, member in enumerate(listed.members, 1):
                weight = scaled.weights.get(member.weight) if scaled else 0
                if weight is None or not self._directory.add(member):
                    raise InputError(_CHANGED)
                code, key = self._new_code(member, stationery.key_fingerprint)
                shown = weight_text(weight, scaled.decimals) if scaled else ""
                letters.add(member, code, shown, draw(key))
                self.roll.enrol(Enrolment(key, member.group, weight))
                progress("Writing the letters", done, count)
            if done != count:
                raise InputError(_CHANGED)

    def _write_letter(self, member: Member, code: str, key: bytes, *, is_replacement: bool) -> Path:
        """In the transaction of its amendment, so that a refused one leaves no letter."""
        stationery = self.stationery(is_replacement=is_replacement)
        folder = self.folder / f"{LETTERS_NAME}-amendment-{self.roll.last_entry()[0]}"
        member = replace(member, cells=(member.label, member.name, member.email, member.address))
        with (
            mailing(folder, stationery, ("member", "name", "email", "address")) as letters,
            drawing_secrets(self.public, self._signer, self._store) as draw,
        ):
            letters.add(member, code, self.roll.shown_weight(key), draw(key))
        return folder

    def _new_code(self, member: Member, pinned: bytes = b"") -> tuple[str, bytes]:
        code = new_code()
        key = signer_for(code, pinned or self.public.scope.pinned).public_key
        self._store.set_credential(identity_of(member.label), key)
        return code, key
