"""A first pass over a workbook, to refuse one on which openpyxl would run out of memory.

openpyxl reads rows and shared texts one at a time, and keeps every other XML element in memory.
"""

import contextlib
import io
import zipfile
from xml.parsers import expat

from ballotmesh.support import limits
from ballotmesh.support.errors import InputError

_DIRECTORY_ENTRY = b"PK\x01\x02"
_ATTRIBUTES_PER_ELEMENT = 8
_STREAMED = (["worksheet", "sheetData", "row"], ["sst", "si"], ["calcChain", "c"])


class Scan:
    """Raises InputError for a workbook past a limit, and whatever zipfile does for a bad one."""

    def __init__(self, data: bytes) -> None:
        self.has_formulas = False
        # By the name of a part: its merged cells, such as "B2:B4".
        self.merged: dict[str, list[str]] = {}
        self._part = ""
        self._elements = 0
        self._kept_elements = 0
        self._row_elements = 0
        self._row_number = 0
        self._open: list[str] = []
        # Counted before zipfile makes an object of each.
        _require_at_most(data.count(_DIRECTORY_ENTRY), limits.MAX_WORKBOOK_PARTS, "parts")
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "mimetype" in archive.namelist():
                raise InputError("is an OpenDocument file; save it as .xlsx or CSV")
            # zipfile never gives more of a part than the size that is declared for it.
            size_bytes = sum(part.file_size for part in archive.infolist())
            _require_at_most(size_bytes, limits.MAX_WORKBOOK_EXPANDED_BYTES, "bytes once unzipped")
            for part in archive.infolist():
                self._read_part(archive, part)

    def _read_part(self, archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
        # Other methods expand a whole block at once, whatever size is declared.
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("not a compression that workbooks use")
        self._part, self._open, self._row_number = part.filename, [], 0
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda _name: self._open.pop()
        # Pictures are not XML. A sheet that is not fails again when it is read.
        with archive.open(part) as file, contextlib.suppress(expat.ExpatError):
            while chunk := file.read(limits.MIB):
                elements_before = self._elements
                parser.Parse(chunk)
                if len(chunk) == limits.MIB and self._elements == elements_before:
                    raise InputError("has an XML element longer than the limit of 1 MiB")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        path = self._open
        path.append(name.rpartition(":")[2])
        # Attributes take memory too, and no real element has many.
        weight = 1 + len(attributes) // _ATTRIBUTES_PER_ELEMENT
        self._elements += weight
        _require_at_most(self._elements, limits.MAX_WORKBOOK_ELEMENTS, "XML elements")
        if path in _STREAMED:
            self._row_elements = 0
            if path[-1] == "row":
                self._start_row(int(attributes.get("r", self._row_number + 1)))
        elif path[:3] in _STREAMED or path[:2] in _STREAMED:
            self._row_elements += weight
            self.has_formulas |= path[-1] == "f"
            most = limits.MAX_WORKBOOK_KEPT_ELEMENTS
            _require_at_most(self._row_elements, most, "XML elements in one row")
        else:
            if path[-1] == "mergeCell":
                self.merged.setdefault(self._part, []).append(attributes["ref"])
            self._kept_elements += weight
            most = limits.MAX_WORKBOOK_KEPT_ELEMENTS
            _require_at_most(self._kept_elements, most, "XML elements outside its rows")

    def _start_row(self, number: int) -> None:
        _require_at_most(number, limits.MAX_TABLE_ROWS, "rows")
        # openpyxl would pass over such a row silently.
        if number <= self._row_number:
            raise InputError("is damaged: its rows are out of order", place=f"row {number}")
        self._row_number = number


def _require_at_most(count: int, most: int, things: str) -> None:
    if count > most:
        raise InputError(f"has more than the limit of {most:,} {things}")


def _refuse_doctype(*_declaration: object) -> None:
    raise InputError("declares an XML document type, which no spreadsheet does")
