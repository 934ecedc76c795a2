"""The only places where a code is ever written: letters to print, and a table for a mail merge."""

import csv
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO
from urllib.parse import urlsplit

import jinja2
import segno
from markupsafe import Markup

from ballotmesh.documents import sync_to_disk
from ballotmesh.errors import InputError
from ballotmesh.fingerprints import SHOWN_BYTES, fingerprint_text
from ballotmesh.manifest import Manifest
from ballotmesh.publishing.spreadsheet import inert
from ballotmesh.registrar.members import Member
from ballotmesh.spelling import quote
from ballotmesh.text import printable

TABLE_NAME = "mail-merge.csv"
# Few enough for a browser to print at once.
_LETTERS_IN_FILE = 500
_OUR_HEADINGS = ("voting_code", "voting_link", "key_fingerprint")
# The page's own QR code must hold this address too.
_MOST_URL_CHARACTERS = 100
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def page_url(text: str) -> str:
    """The address of the voting page, ending in a slash."""
    url = text.strip().rstrip("/") + "/"
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if not parts.hostname or parts.query or parts.fragment or not _is_plain(url):
        raise InputError(f"{quote(text)} is not an address such as https://vote.example.org/")
    if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in _LOOPBACK):
        raise InputError("the voting page needs an https:// address, or phones will not encrypt")
    if len(url) > _MOST_URL_CHARACTERS:
        raise InputError(f"the address may have at most {_MOST_URL_CHARACTERS} characters")
    return url


def _is_plain(url: str) -> bool:
    return url.isascii() and url.isprintable() and " " not in url


@dataclass(frozen=True)
class Stationery:
    manifest: Manifest
    key_fingerprint: bytes
    url: str

    def link(self, code: str) -> str:
        """A browser sends nothing after the "#" to any server."""
        return f"{self.url}#code={code}&key={self.key_fingerprint[:SHOWN_BYTES].hex()}"


class Mailing:
    def __init__(
        self, folder: Path, table: TextIO, stationery: Stationery, headings: Sequence[str]
    ) -> None:
        self._folder, self._stationery, self._width = folder, stationery, len(headings)
        self._table = csv.writer(table)
        self._table.writerow([*map(inert, headings), *_OUR_HEADINGS])
        self._letters: list[dict[str, object]] = []
        self._files = 0
        self._template = jinja2.Environment(
            loader=jinja2.FileSystemLoader(Path(__file__).parent),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
            trim_blocks=True,
            lstrip_blocks=True,
        ).get_template("letters.html.j2")

    def add(self, member: Member, code: str) -> None:
        link, key = self._stationery.link(code), fingerprint_text(self._stationery.key_fingerprint)
        cells = (*member.cells, *[""] * (self._width - len(member.cells)))
        self._table.writerow([*(inert(", ".join(c.splitlines())) for c in cells), code, link, key])
        # Choosing among the eight masks would take most of the time, and any of them is valid.
        picture = segno.make_qr(link, error="M", mask=2).svg_inline(omitsize=True, light="#fff")
        self._letters.append({"member": member, "code": code, "picture": Markup(picture)})
        if len(self._letters) == _LETTERS_IN_FILE:
            self.flush()

    def flush(self) -> None:
        if not self._letters:
            return
        self._files += 1
        page = self._template.render(
            letters=self._letters,
            manifest=self._stationery.manifest,
            url=self._stationery.url,
            key=fingerprint_text(self._stationery.key_fingerprint),
        )
        (self._folder / f"letters-{self._files:04}.html").write_text(page, "utf-8")
        self._letters = []


@contextmanager
def mailing(folder: Path, stationery: Stationery, headings: Sequence[str]) -> Iterator[Mailing]:
    """The folder appears whole and synced, or not at all.

    A mailing that is there already is from a run that was cut short before it signed anything.
    """
    if folder.exists() and not (folder / TABLE_NAME).is_file():
        raise InputError("is in the way of the letters; move it elsewhere", folder)
    draft = folder.with_name(f".{folder.name}.unfinished")
    for stale in (draft, folder):
        shutil.rmtree(stale, ignore_errors=True)
    draft.mkdir(0o700)
    try:
        with (draft / TABLE_NAME).open("w", encoding="utf-8-sig", newline="") as table:
            letters = Mailing(draft, table, stationery, headings)
            yield letters
            letters.flush()
        for path in (*draft.iterdir(), draft):
            sync_to_disk(path)
        draft.rename(folder)
        sync_to_disk(folder.parent)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
