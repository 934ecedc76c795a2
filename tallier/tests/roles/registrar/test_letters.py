"""Letters, as Chromium prints them."""

import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from helpers.elections import referendum
from helpers.public_files import lone_election, meeting

from ballotmesh.protocol.return_codes.handover import Parties
from ballotmesh.protocol.roll.codes import new_code
from ballotmesh.roles.registrar.letters import mailing
from ballotmesh.roles.registrar.members import Member
from ballotmesh.roles.registrar.stationery import Stationery
from ballotmesh.support.catalogues import catalogue_tags

ADDRESS = (
    "Flat 12, The Old Maltings\nc/o The Department of Marine Engineering\n"
    "148-152 Great Northern Harbour Road\nLittle Snoring\nFakenham\nNorfolk\nNR21 0AA\n"
    "United Kingdom"
)
MEMBERS = [
    Member("1", "Ada Lund", "", address="1 Quay Lane\nHarbour"),
    Member("2", "Maria del Carmen Featherstonehaugh-Cholmondeley", "", address=ADDRESS),
    Member("3", "Bo Ek", "", address="\n".join(["A line"] * 57)),
    Member(
        "4" * 200, "NAME " * 40, "", address="\n".join(["A VERY LONG LINE " * 2 + "X" * 15] * 8)
    ),
]
LONGEST = Stationery(
    lone_election(
        replace(
            referendum(),
            title="Election of the Officers and the Council " * 50,
            start=datetime(2031, 9, 10, 23, 30, 1, tzinfo=UTC),
            end=datetime(2031, 9, 24, 23, 59, 59, tzinfo=UTC),
        )
    ),
    f"https://{'vote.' * 16}example.org/",
    "THE REGISTRAR, 01632 960000, " * 6 + "registrar@example.org",
    is_replacement=True,
)
PIXELS_IN_MM = 96 / 25.4
WITH_A_CARD = replace(LONGEST, public=replace(LONGEST.public, code_parties=Parties(b"", b"", b"")))
FOR_A_MEETING = replace(LONGEST, public=replace(meeting(), title=LONGEST.public.title))


@pytest.mark.parametrize(
    ("paper", "height_mm", "stationery"),
    [("A4", 297, LONGEST), ("Letter", 279.4, WITH_A_CARD), ("Letter", 279.4, FOR_A_MEETING)],
)
def test_each_letter_fits_one_sheet_with_its_code_below_the_fold(
    printer, tmp_path, paper, height_mm, stationery
):
    members = [*MEMBERS, *(replace(MEMBERS[-1], language=tag) for tag in catalogue_tags()[1:])]
    with mailing(tmp_path / "letters", stationery, ()) as letters:
        for member in members:
            letters.add(member, new_code(), "1,099,511,627.776")
    printed = printer.open(tmp_path / "letters/letters-0001.html").pdf(paper)
    assert len(re.findall(rb"/Type /Page\b", printed)) == len(members)
    assert "NR21 0AA\nUnited Kingdom" in printer.texts("address")[1]
    assert printer.find(".secret").rect["y"] > height_mm / 3 * PIXELS_IN_MM
