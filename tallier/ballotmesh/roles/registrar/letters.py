"""The only places where a code is ever written: letters to print, and a table for a mail merge."""

import csv
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import segno
from markupsafe import Markup

from ballotmesh.model.manifest.dates import show_moment
from ballotmesh.roles.registrar.addressee import Addressee
from ballotmesh.roles.registrar.cards import Cards
from ballotmesh.roles.registrar.members import Member
from ballotmesh.roles.registrar.stationery import Stationery, weight_of
from ballotmesh.support import system
from ballotmesh.support.errors import InputError
from ballotmesh.support.fingerprints import fingerprint_text
from ballotmesh.support.language import speaking
from ballotmesh.support.spelling import tidy
from ballotmesh.support.spreadsheet import inert
from ballotmesh.support.templates import load_template

TABLE_NAME = "mail-merge.csv"
# Few enough for a browser to print at once.
_LETTERS_IN_FILE = 500
_OUR_HEADINGS = (
    "voting_code",
    "voting_link",
    "key_fingerprint",
    "letter_date",
    "contact",
    "replacement",
    "letter_language",
)
_MOST_CONTACT_CHARACTERS = 200


def contact_line(text: str) -> str:
    contact = tidy(text)
    if len(contact) > _MOST_CONTACT_CHARACTERS:
        raise InputError(f"the contact may have at most {_MOST_CONTACT_CHARACTERS} characters")
    return contact


class Mailing:
    def __init__(
        self, folder: Path, table: TextIO, stationery: Stationery, headings: Sequence[str]
    ) -> None:
        self._folder, self._stationery = folder, stationery
        # A list that was once a mail merge has old codes, which must not be sent in place of ours.
        self._columns = [at for at, text in enumerate(headings) if text not in _OUR_HEADINGS]
        self._table = csv.writer(table)
        self._table.writerow([*(inert(headings[at]) for at in self._columns), *_OUR_HEADINGS])
        self._letters: list[Markup] = []
        self._files = 0
        self._sheets = load_template(Path(__file__).with_name("letters.html.j2"))
        self._letter = load_template(
            Path(__file__).with_name("letter.html.j2"),
            stationery=stationery,
            show_moment=show_moment,
        )
        manifest = stationery.public.manifest
        self._cards = Cards(folder, stationery, manifest) if manifest else None

    def add(self, member: Member, code: str, weight: str = "", secret: bytes = b"") -> None:
        """With a return-code secret, the member gets a card too."""
        stationery = self._stationery
        addressee, style = Addressee.of(member), stationery.public.style_with_codes(member.group)
        # Choosing among the eight masks would take most of the time, and any of them is valid.
        square = segno.make_qr(stationery.link(code), error="M", mask=2)
        with speaking(*stationery.languages_of(member)) as language:
            letter = self._letter.render(
                addressee=addressee,
                title=stationery.title_for(member),
                weight=weight_of(weight),
                code=code,
                picture=Markup(square.svg_inline(omitsize=True, light="#fff")),
                has_card=bool(style),
            )
        self._letters.append(Markup(letter))
        self._write_row(member, code, language.tag)
        if self._cards and style and secret:
            self._cards.add(addressee, style, secret)
        if len(self._letters) == _LETTERS_IN_FILE:
            self._write_letters()

    def flush(self) -> None:
        self._write_letters()
        if self._cards:
            self._cards.flush()

    def _write_row(self, member: Member, code: str, language: str) -> None:
        stationery = self._stationery
        link, key = stationery.link(code), fingerprint_text(stationery.key_fingerprint)
        cells = (member.cells[at] if at < len(member.cells) else "" for at in self._columns)
        self._table.writerow(
            [
                *(inert(", ".join(cell.splitlines())) for cell in cells),
                *(code, link, key, stationery.written.date(), inert(stationery.contact)),
                *("yes" if stationery.is_replacement else "no", language),
            ]
        )

    def _write_letters(self) -> None:
        if not self._letters:
            return
        self._files += 1
        with speaking(*self._stationery.fallbacks):
            page = self._sheets.render(letters=self._letters, title=self._stationery.public.title)
        (self._folder / f"letters-{self._files:04}.html").write_text(page, "utf-8")
        self._letters = []


@contextmanager
def mailing(folder: Path, stationery: Stationery, headings: Sequence[str]) -> Iterator[Mailing]:
    with (
        print_folder(folder, TABLE_NAME) as draft,
        (draft / TABLE_NAME).open("w", encoding="utf-8-sig", newline="") as table,
    ):
        letters = Mailing(draft, table, stationery, headings)
        yield letters
        letters.flush()


@contextmanager
def print_folder(folder: Path, own_pattern: str) -> Iterator[Path]:
    """Yields a draft. The folder appears whole and synced, or not at all.

    One that is there already, with such a file, is from a run that was cut short before it signed
    anything.
    """
    if folder.exists() and not any(folder.glob(own_pattern)):
        raise InputError("is in the way of the letters; move it elsewhere", folder)
    draft = folder.with_name(f".{folder.name}.unfinished")
    for stale in (draft, folder):
        shutil.rmtree(stale, ignore_errors=True)
    system.make_private_folder(draft)
    try:
        yield draft
        for path in (*draft.iterdir(), draft):
            system.sync_to_disk(path)
        system.move(draft, folder)
        system.sync_to_disk(folder.parent)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
