"""The sheets of an .xlsx workbook, as records of text.

Not python-calamine: it gives an error cell and a formula without a result as empty, and so as a
blank vote.
"""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import repeat
from typing import Any, BinaryIO, NamedTuple

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple

from ballotmesh.model.imports.rows import Block
from ballotmesh.model.imports.workbook_limits import Scan
from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.files import require_size


class Sheet(NamedTuple):
    # Read when asked for.
    records: Iterator[list[str]]
    merged: list[Block]
    is_visible: bool


def sheets(file: BinaryIO) -> dict[str, Sheet]:
    """By name."""
    file.seek(0)
    data = file.read(limits.MAX_WORKBOOK_BYTES + 1)
    require_size(len(data), limits.MAX_WORKBOOK_BYTES, "")
    with _library_errors():
        scan = Scan(data)
        results = _worksheets(data, formula_results=True)
        # A formula's result and the formula itself come only from separate readings.
        plain = _worksheets(data, formula_results=False) if scan.has_formulas else []
        formulas = {sheet.title: sheet.iter_rows(values_only=True) for sheet in plain}
        cells: list[int] = [0]
        return {
            sheet.title: Sheet(
                _records(sheet.iter_rows(), formulas.get(sheet.title), cells),
                # When it streams a sheet, openpyxl does not tell its merged cells.
                list(map(_block, scan.merged.get(sheet._worksheet_path, ()))),
                sheet.sheet_state == "visible",
            )
            for sheet in results
        }


def _block(reference: str) -> Block:
    first, _, last = reference.partition(":")
    (top, left), (bottom, right) = map(coordinate_to_tuple, (first, last or first))
    return Block(range(top, bottom + 1), range(left - 1, right))


def _worksheets(data: bytes, *, formula_results: bool) -> list[Any]:
    workbook = openpyxl.load_workbook(
        io.BytesIO(data), read_only=True, data_only=formula_results, keep_links=False
    )
    worksheets: list[Any] = workbook.worksheets
    for sheet in worksheets:
        # Some programs declare a smaller sheet than they write, and the rest would be dropped.
        sheet.reset_dimensions()
    return worksheets


@contextmanager
def _library_errors() -> Iterator[None]:
    """openpyxl has no one exception for a damaged file, and warns of features that we ignore."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError("is damaged, or is not an .xlsx workbook") from error


def _records(
    rows: Iterator[Any], formula_rows: Iterator[Any] | None, cells: list[int]
) -> Iterator[list[str]]:
    """`cells` holds the count for the whole workbook."""
    while True:
        with _library_errors():
            if (row := next(rows, None)) is None:
                return
            formulas = repeat(None) if formula_rows is None else next(formula_rows)
            record = list(map(_cell_text, row, formulas))
        cells[0] += len(record)
        if cells[0] > limits.MAX_WORKBOOK_CELLS:
            raise InputError(f"has more than the limit of {limits.MAX_WORKBOOK_CELLS:,} cells")
        yield record


def _cell_text(cell: Any, formula: object) -> str:
    value = cell.value
    if value is None:
        # The type "str" marks a formula whose result is the empty text.
        if formula is not None and cell.data_type != "str":
            cause = "its formula has no saved result; open the file in a spreadsheet and save it"
            raise InputError(cause, place=f"row {cell.row}, column {cell.column_letter}")
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, int) and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return str(value)
