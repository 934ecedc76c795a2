"""The sheets of an .xlsx workbook, as records of text."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import Any, BinaryIO

import openpyxl

from ballotmesh import limits
from ballotmesh.errors import InputError


def sheets(file: BinaryIO) -> dict[str, Iterator[list[str]]]:
    """The records of each visible sheet, by its name. They are read when asked for."""
    with _library_errors():
        _check_archive(file)
        # A formula's result and the formula itself come only from separate readings.
        values, formulas = (
            openpyxl.load_workbook(file, read_only=True, data_only=results, keep_links=False)
            for results in (True, False)
        )
        return {
            sheet.title: _records(sheet, formulas[sheet.title])
            for sheet in values.worksheets
            if sheet.sheet_state == "visible"
        }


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


def _check_archive(file: BinaryIO) -> None:
    # zipfile never gives more of a part than the size that is declared here.
    with zipfile.ZipFile(file) as archive:
        parts = archive.infolist()
    if any(part.filename == "mimetype" for part in parts):
        raise InputError("is an OpenDocument file; save it as .xlsx or CSV")
    if len(parts) > limits.MAX_WORKBOOK_PARTS:
        raise InputError(f"has more than the limit of {limits.MAX_WORKBOOK_PARTS:,} parts")
    if sum(part.file_size for part in parts) > limits.MAX_WORKBOOK_EXPANDED_BYTES:
        raise InputError(
            f"expands to more than the limit of {limits.MAX_WORKBOOK_EXPANDED_BYTES:,} bytes;"
            " save it as CSV"
        )


def _records(sheet: Any, formula_sheet: Any) -> Iterator[list[str]]:
    # Some programs declare a smaller sheet than they write, and the rest would be dropped.
    sheet.reset_dimensions()
    formula_sheet.reset_dimensions()
    rows = zip(sheet.iter_rows(), formula_sheet.iter_rows(values_only=True), strict=True)
    while True:
        with _library_errors():
            if (row := next(rows, None)) is None:
                return
            record = [_cell_text(cell, formula) for cell, formula in zip(*row, strict=True)]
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
