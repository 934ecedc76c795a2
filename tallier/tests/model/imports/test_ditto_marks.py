"""A stray quotation mark never hides a row, and a cell that is really quoted is still read."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ballotmesh.model.imports.delimited import records
from ballotmesh.support.errors import InputError

SWALLOWING = {
    "last column": 'id,Chair,notes\n1,Zoë,postal\n2,Zoë,"\n3,Priya,"\n4,Zoë,"\n5,Bo,"\n6,Bo,\n',
    "middle column": 'name,town,email\nAda,Leeds,a@x.org\nBo,",b@x.org\nCy,",c@x.org\n',
    "one column": 'name\nAda\n"\nBo\n"\n',
    "spaces": 'name, town\nAda, Leeds\nBo, " \nCy, " \n',
    "two in a row": 'name,street,town\nAda,High St,Leeds\nBo,","\n',
    "closed by a quoted cell": 'name, town\nAda, Leeds\nBo, "\n"Roy, Cy", York\n',
    "closed by inches": 'id,Chair,notes\n1,Zoë,"torn\n2,Zoë,\n3,Priya,tear of 2"\n',
}


@pytest.mark.parametrize("text", SWALLOWING.values(), ids=SWALLOWING)
def test_quotation_marks_that_would_join_rows_are_refused(text):
    with pytest.raises(InputError, match=r'row \d: a quotation mark \("\).*ditto mark'):
        list(records(io.StringIO(text), ","))


@pytest.mark.parametrize("column", range(3))
@pytest.mark.parametrize(
    "cell",
    [
        '"',
        "1 High St,\nLeeds, Yorkshire, UK",
        "\nThanks, all",
        "\n\n",
        ", ,",
        'said "no"\nand left',
    ],
)
def test_what_a_spreadsheet_quotes_is_one_cell(cell, column):
    row = ["a", "b"]
    row.insert(column, cell)
    table, text = [["x", "y", "z"], row, row], io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(table)
    assert list(records(text, ",")) == table


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.data(), st.integers(1, 4), st.sampled_from([",", ";", "\t", ", "]))
def test_ditto_marks_anywhere_lose_no_row(data, width, separator):
    cells = st.lists(st.sampled_from(['"', "Ada", "Bo Diaz"]), min_size=width, max_size=width)
    table = [["heading"] * width, *data.draw(st.lists(cells, max_size=5))]
    text = io.StringIO("".join(separator.join(row) + "\n" for row in table))
    try:
        assert list(records(text, separator[0])) == table
    except InputError as error:
        assert "ditto mark" in error.cause
