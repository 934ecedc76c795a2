import re
import zipfile

import pytest
from helpers.workbooks import SHEET, parts_of, with_replaced, workbook, zipped

from ballotmesh.model.manifest import PlainBallot
from ballotmesh.support import limits

ROWS = [["Ballot ID", "Style", "Mayor"], [1, "coast", "Zoë Müller"], [2.0, "inland", None]]
BALLOTS = [PlainBallot("1", "coast", {"mayor": {"zoe"}}), PlainBallot("2", "inland", {})]
BOOK = workbook(Votes=ROWS)
WITH_FORMULA = workbook(Votes=[*ROWS[:2], [2, "inland", '=LOWER("")']])


def test_a_workbook_is_known_by_its_content(read):
    assert read(BOOK, "ballots.xlsx") == read(BOOK, "misnamed.csv") == BALLOTS


def test_the_table_is_found_under_a_title_and_behind_other_sheets(read):
    def hide_old(book):
        book["Old"].sheet_state = "hidden"

    titled = [["Box 1"], [], *([None, *row] for row in ROWS)]
    assert read(workbook(hide_old, About=[["Read me"]], Old=[["Form 7"]], Votes=titled)) == BALLOTS


def test_a_number_keeps_the_leading_zeros_that_the_sheet_shows(read):
    def pad(book):
        book["Votes"]["A2"].number_format = "000"

    assert read(workbook(pad, Votes=ROWS))[0].id == "001"


def test_rows_past_the_declared_size_are_read(read):
    assert read(with_replaced(BOOK, b'ref="A1:C3"', b'ref="A1:B2"')) == BALLOTS


@pytest.mark.parametrize(("result", "marks"), [(b"", {}), (b"sean", {"mayor": {"sean"}})])
def test_a_formula_gives_its_saved_result(read, result, marks):
    cell = re.search(rb'<c r="C3".*?</c>', parts_of(WITH_FORMULA)[SHEET])[0]
    saved = b'<c r="C3" t="str"><f>D3</f><v>%s</v></c>' % result
    assert read(with_replaced(WITH_FORMULA, cell, saved))[1].marks == marks


REFUSED = {
    "row 3, column C: its formula has no saved result": WITH_FORMULA,
    "only the sheet 'A' would be read": workbook(A=ROWS, B=ROWS),
    "row 4, column C: 'Sian' is not a choice": workbook(Votes=[*ROWS, [3, "coast", "Sian"]]),
    "row 4, column C: '#REF!' is not a choice": workbook(Votes=[*ROWS, [3, "coast", "#REF!"]]),
    "is empty": workbook(Votes=[]),
    "is damaged, or is not": BOOK[:-40],
    "is damaged, or is": with_replaced(BOOK, b'<row r="3"', b'<row r="3" <'),
    "is damaged, or": zipped(parts_of(BOOK), zipfile.ZIP_BZIP2),
    "row 2: is damaged: its rows are out of order": with_replaced(BOOK, b'r="3"', b'r="2"'),
    "is an OpenDocument file": zipped({"mimetype": "application/vnd.oasis"}),
    "declares an XML document type": with_replaced(BOOK, b"<worksheet", b"<!DOCTYPE a><worksheet"),
    "has more than the limit of 2,000,000 rows": with_replaced(BOOK, b'r="3"', b'r="99999999999"'),
    "has an XML element longer": with_replaced(BOOK, b"</row>", b" " * 2**21 + b"</row>"),
    "has more than the limit of 1,000 parts": zipped({str(n): "" for n in range(1_001)}),
}


@pytest.mark.parametrize("expected", REFUSED)
def test_a_workbook_that_cannot_be_trusted_is_refused(refusal, expected):
    assert refusal(REFUSED[expected], "ballots.xlsx").startswith(expected)


@pytest.mark.parametrize(
    ("limit", "most", "things"),
    [
        ("MAX_WORKBOOK_BYTES", 20_000, "bytes"),
        ("MAX_WORKBOOK_EXPANDED_BYTES", 50_000, "bytes once unzipped"),
        ("MAX_WORKBOOK_CELLS", 1_000, "cells"),
        ("MAX_WORKBOOK_ELEMENTS", 1_000, "XML elements"),
    ],
)
def test_a_workbook_past_a_limit_is_refused(read, refusal, monkeypatch, limit, most, things):
    rows = b"".join(b'<row r="%d"><c r="Z%d"/></row>' % (n, n) for n in range(4, 5_000))
    large = with_replaced(BOOK, b"</sheetData>", rows + b"</sheetData>")
    monkeypatch.setattr(limits, limit, most)
    assert read(BOOK) == BALLOTS
    assert refusal(large).endswith(f"than the limit of {most:,} {things}")


@pytest.mark.parametrize(("end", "where"), [(b"</row>", "in one"), (b"</worksheet>", "outside")])
def test_elements_that_would_fill_memory_are_refused(refusal, monkeypatch, end, where):
    monkeypatch.setattr(limits, "MAX_WORKBOOK_KEPT_ELEMENTS", 1_000)
    assert f"XML elements {where}" in refusal(with_replaced(BOOK, end, b"<c/>" * 1_001 + end))
