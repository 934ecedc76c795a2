"""Lists of members, as offices and other systems save them."""

import json
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from helpers.mutations import seeded, spliced
from helpers.public_files import lone_election
from hypothesis import given
from hypothesis import strategies as st

from ballotmesh.roles.registrar.columns import Role
from ballotmesh.roles.registrar.doubles import screen
from ballotmesh.roles.registrar.eligibility import ListOptions
from ballotmesh.roles.registrar.members import open_members
from ballotmesh.roles.registrar.review import review_list
from ballotmesh.support.errors import InputError
from ballotmesh.support.progress import unwatched

LISTS = Path(__file__).with_name("lists")
PUBLIC = lone_election()


def read_file(path, **options):
    notices = []
    with open_members(path, PUBLIC, notices.append, ListOptions(**options)) as listed:
        members = list(listed.members)
        return members, notices + screen(members)


@pytest.fixture
def read(tmp_path):
    """From a sample's name, or from the text of a list."""

    def read(source, **options):
        if "\n" not in source:
            return read_file(LISTS / source, **options)
        (tmp_path / "list.csv").write_text(source)
        return read_file(tmp_path / "list.csv", **options)

    return read


def told(members):
    return [member.described for member in members]


def test_a_list_as_an_office_saves_it(tmp_path):
    text = (
        "Members, May 2031\r\n\r\nMEMBER NO.;Surname;First name;E-mail;Paid\r\n"
        "007;Müller;Zoë;z@example.org;yes\r\n;;;;\r\n8; Total ;Sum\r\nTotal;2\r\n"
    )
    (tmp_path / "list.csv").write_bytes(text.encode("cp1252"))
    members, notices = read_file(tmp_path / "list.csv")
    assert told(members) == ["007, Zoë Müller, z@example.org", "8, Sum Total"]
    assert "Row 7 was not taken for a member: 'Total 2'" in notices
    assert "Only copied to the mail merge: 'Paid'." in notices


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([("Number", "Name"), (1, "Ada"), (2.0, "Bo")], ["1, Ada", "2, Bo"]),
        ([("a@example.org",), ("b@example.org",)], ["a@example.org", "b@example.org"]),
    ],
)
def test_a_workbook(tmp_path, rows, expected):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    assert told(read_file(tmp_path / "list.xlsx")[0]) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "name-surname.csv",
            ["Ada One, a@example.org", "Ben Two, b@example.org", "Ada Three, c@example.org"],
        ),
        (
            "helios-header.csv",
            [
                "a1, Sam Lee, a1@example.org",
                "b2, Sam Lee, b2@example.org",
                "c3, Cy Three, c3@example.org",
            ],
        ),
        (
            "helios-bare.csv",
            [
                "a1, Ada One, a1@example.org",
                "b2, Ben Two, b2@example.org",
                "c3, Cy Three, c3@example.org",
            ],
        ),
        ("students.csv", ["1, A One, a@x.org"]),
        ("two-email.csv", ["1, Ada One, a@example.org", "2, Ben Two, b@example.org"]),
        ("github,ada\npassword,name,b@x.org,Bo Ek\n", ["ada", "name, Bo Ek, b@x.org"]),
        (
            "ada;a@x.org;Ada One\nbo;b@x.org;Bo Ek\n",
            ["ada, Ada One, a@x.org", "bo, Bo Ek, b@x.org"],
        ),
        ("a@x.org,,2\nb@x.org,id,2\n,cy,2\n", ["a@x.org", "id, b@x.org", "cy"]),
        ("Ada One <a@x.org>\ntotal@x.org\n", ["a@x.org, Ada One", "total@x.org"]),
        (
            json.dumps([{"address": "a@x.org", "login": "ada"}, {"login": "bo"}], indent=1),
            ["ada, a@x.org", "bo"],
        ),
        ("address,login\na@x.org,ada\n", ["ada, a@x.org"]),
        ("Name,Surname\nAda One,One\nLee,Lee\n", ["Ada One", "Lee Lee"]),
        ("Name,First name\nOne,Ada\nBo Ek,Bo\n", ["Ada One", "Bo Ek"]),
        ("Name,First name,Last name\nDr A. One,Ada,One\n,Bo,Ek\n", ["Dr A. One", "Bo Ek"]),
        ("Last Name,First Name,Middle Name,Suffix\nLee,Sam,T,Jr.\n", ["Sam T Lee Jr."]),
        ("Name,Contact number\nAda,01632 960000\n", ["Ada"]),
        ("User ID,ID,Name\n90,1,Ada\n", ["1, Ada"]),
        ("Name,Kind,Home\nAda,Votes,Town\n", ["Ada"]),
        ('No,Name\n1,"Robert ""Bob"" Lee"\n2,Anh Do\n', ['1, Robert "Bob" Lee', "2, Anh Do"]),
    ],
)
def test_everyone_is_read_under_their_whole_name(read, source, expected):
    assert told(read(source)[0]) == expected


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (
            "Name,Address 1,Address 2,City,State,ZIP,Country\nA,1 Elm St,,Salem,OR,97301,USA\n",
            ["1 Elm St", "Salem OR 97301", "USA"],
        ),
        (
            "Name,Street,House no.,Postcode,Town\nA,Hauptstraße,5,10115,Berlin\n",
            ["Hauptstraße 5", "10115 Berlin"],
        ),
        (
            "Name,Mailing Street,Mailing City,Billing Street,Work City\nA,1 York Rd,York,2,Ely\n",
            ["1 York Rd", "York"],
        ),
        ('Name,Address,Town\nA,"1 Quay Lane\nHarbour",Harbour\n', ["1 Quay Lane", "Harbour"]),
        ("Name,Address,County/State,Zip/Postcode\nA,1 Road,Kent,AB1\n", ["1 Road", "Kent AB1"]),
        (
            "Name,Street Address,Supplemental Address 1,Country Name\nA,1 Road,Flat 4,UK\n",
            ["1 Road", "Flat 4", "UK"],
        ),
        ("Name,Town\nA,Harbour\n", []),
    ],
)
def test_the_whole_address(read, text, lines):
    [member], _ = read(text)
    assert member.address.splitlines() == lines


def test_names_that_a_code_page_may_have_garbled_are_shown_for_proofreading(tmp_path):
    (tmp_path / "list.csv").write_bytes("Name\nAnn Lee\nErdoğan\n".encode("cp1254"))
    notices = []
    review_list(tmp_path / "list.csv", PUBLIC, None, unwatched, notices.append)
    assert notices[-1] == "If these names look wrong, save the list as UTF-8: 'Erdoðan'."


@pytest.mark.parametrize(
    ("header", "row", "address"),
    [
        (
            "Mitglieds-Nr.;Name;Vorname;Straße;Nr.;PLZ;Ort;E-Mail-Adresse",
            "Weg;4;04109;Leipzig",
            "Weg 4\n04109 Leipzig",
        ),
        (
            "Mitgliedsnummer;Nachname;Vorname;Strasse;Hausnummer;Postleitzahl;Wohnort;Land;E-Mail",
            "Weg;4;8001;Zürich;Schweiz",
            "Weg 4\n8001 Zürich\nSchweiz",
        ),
        (
            "N° d\u2019adhérent;Nom;Prénom;Adresse;Code postal;Ville;Courriel",
            "4 rue Haute;59000;Lille",
            "4 rue Haute\n59000 Lille",
        ),
        (
            "Nº de socio;Apellidos;Nombre;Dirección;Código postal;Localidad;Correo electrónico",
            "Calle Alta 4;24001;León",
            "Calle Alta 4\n24001 León",
        ),
    ],
)
def test_headings_in_the_languages_of_the_letters(tmp_path, header, row, address):
    text = f"{header}\r\n7;Müller;Zoë;{row};z@example.org\r\n8;Müller;Bo\r\n"
    (tmp_path / "list.csv").write_bytes(text.encode("cp1252"))
    (zoe, bo), _ = read_file(tmp_path / "list.csv")
    assert zoe.described.startswith("7, Zoë Müller, z@example.org, ")
    assert (zoe.address, bo.described) == (address, "8, Bo Müller")


def test_english_headings_come_before_those_of_other_languages(read):
    (bo,), _ = read("Name,Nombre,Address,Adresse,Town,Land\nBo Ek,3,1 Lane,x,Ely,2 acres\n")
    assert (bo.name, bo.address) == ("Bo Ek", "1 Lane\nEly")


def test_named_columns(read):
    text = "Mitglieder\nNr;Name;Vorname;Ort;Strasse;Weight\n7;Ek;Bo;Ulm;Weg 1;80\n8;Li;Al;;;61\n"
    columns = {
        Role.NUMBER: ["nr"],
        Role.NAME: ["Vorname", "Name"],
        Role.ADDRESS: ["Strasse", "Ort"],
        Role.WEIGHT: [],
    }
    (bo, al), _ = read(text, columns=columns)
    assert (bo.label, bo.name, bo.address, al.label) == ("7", "Bo Ek", "Weg 1\nUlm", "8")
    with pytest.raises(InputError, match=r"no column is headed 'Vornme'; did you mean 'Vorname'"):
        read(text, columns={Role.NAME: ["Vornme"]})


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("civs.csv", "row 3: 'a1@example.org' is in row 2 too"),
        ("email\nA@X.org\nmailto:a@x.org.\n", "row 3: 'a@x.org' is in row 2 too"),
        ("id,name\n<a@x.org>,A\na@x.org,B\n", "row 3: 'a@x.org' is in row 2 too"),
        ("email\nc@x.org\na@x.org b@x.org\n", "one member or several"),
        ("belenios-weight.csv", "'weight' is '45' in row 2, but '67' in row 3"),
        ("belenios.txt", "'weight' is '1' in row 1, but '5' in row 3"),
        ('[{"login": "a"},\n{"login": "b", "weight": 2}]', "but '2' in row 2"),
        ("name,Shares held\nA,100\nB,1\n", "--ignore-weights"),
        ("name,shares\nA,1\nB,1.000\n", "--ignore-weights"),
        ("wildapricot.csv", r"'Membership status' has 'active' \(1\), 'lapsed' \(1\)"),
        ("openslides.csv", r"(?s)'is_active' has '1' \(1\), '0' \(1\).*'vote_weight' is '1'"),
        ("name,category\nA,Full\nB,Deceased\n", "'category' has 'Deceased' in row 3"),
        ("name,dues paid\nA,yes\nB,No\n", "'dues paid' has 'No' in row 3"),
        ("Member ID,Member no.\n1,2\n", 'could both be the number.*--column "number=HEADING"'),
        ("name,home address,mailing address\nA,1,2\n", "could both be the address"),
        ("Wer,Wo\nAda,Ulm\n", "(?s)no header row.*--column"),
        ("Wer,Post\nAda,a@x.org\n", "no header row"),
        ("a@x.org,Ada,One\n", "row 1: the list has no header, and this row is not Belenios's"),
        ("password,a,a@x.org,A\nb,b@x.org,B\n", "row 2: .* not Helios's"),
        (f"name,address\nA,{'x' * 401}\n", "row 2: the address is longer than the limit"),
    ],
)
def test_a_doubtful_list_is_refused_with_its_cause(read, source, complaint):
    with pytest.raises(InputError, match=complaint) as refusal:
        read(source)
    assert refusal.value.source.endswith((".csv", ".txt"))


def test_the_registrar_says_who_may_vote(read):
    [ada], notices = read("wildapricot.csv", only={"membership status": ["ACTIVE"]})
    assert (ada.label, ada.name, ada.address) == ("1", "Ada One", "1 Road\nTown AB1")
    assert "Rows left out by --only: 1." in notices
    assert len(read("wildapricot.csv", any_status=True)[0]) == 2
    with pytest.raises(InputError, match="no row has 'lasped' under 'Membership status'"):
        read("wildapricot.csv", only={"Membership status": ["Active", "Lasped"]})
    # The one who is left out has the only other weight.
    assert told(read("openslides.csv", only={"is_active": ["1"]})[0]) == [
        "M1, Ada One, fam@example.org"
    ]


def test_weights_that_are_equal_or_ignored(read):
    assert len(read("name,weight\nA,1\nB,1.00\nC,\n")[0]) == 3
    members, notices = read("belenios.txt", ignore_weights=True)
    assert told(members) == ["a1@example.org", "b2, b2@example.org", "c3, c3@example.org"]
    assert "The members' weights were ignored: each has one vote." in notices


@pytest.mark.parametrize(
    ("source", "shared"),
    [
        ("same-email-two-spellings.csv", "the email address 'a@example.org'"),
        ("id,email\n1,A.One@gmail.com\n2,aone+club@googlemail.com\n", "the email address"),
        ("id,email,email 2\n1,a@x.org,b@x.org\n2,Bo <B@x.org>\n", "the email address 'b@x.org'"),
        ("id,name,Reach me at\n1,Robert Lee,rl@x.org\n2,Bob Lee,RL@x.org\n", "the email address"),
        ("Name,E-mail 1 - Value\nRobert Lee,rl@x.org\nBob Lee,rl@x.org\n", "the email address"),
        ('id,name\n1,Robert Lee\n2,"Lee, Robert J."\n', "the name 'Robert Lee'."),
        ("id,name\n1,Robert Lee\n2,Robert James Lee\n", "the name 'Robert Lee'."),
        ('id,name\n1,Zoë Ek-Li\n2,"EK LI, Dr. Zoe"\n', "the name 'Zoë Ek-Li'"),
        ('name,address\nRob Lee,"1 Quay Ln., Ely"\nBob Lee,1 quay ln Ely\n', "the postal address"),
    ],
)
def test_rows_that_may_be_one_person_are_named(read, source, shared):
    assert read(source)[1][-1].startswith(f"Rows 2 and 3 share {shared}")


@pytest.mark.parametrize("mark", ['"', '""""', "''", "”", "〃", '-"-', "ditto", "Do.", "as above"])
@pytest.mark.parametrize(
    "row", ["{n},P{n},{mark},1 Quay", "{n},P{n},Lund,{mark}", "{n},P {mark},,"]
)
@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_ditto_mark_swallows_no_row_and_is_no_name_or_address(read, mark, row, count):
    if mark[0].isalpha() or mark == '""""':
        row = row.replace("P {mark}", "{mark}")
    rows = [row.format(n=n, mark=mark) for n in range(2, 2 + count)]
    lines = ["No,First name,Surname,Address", "1,Ada,Lund,1 Quay", *rows, "9,Bo,Ek,2 Quay\n"]
    with pytest.raises(InputError, match=r"row 3.*ditto mark"):
        read("\n".join(lines))


def test_a_ditto_mark_leaves_nobody_out(read):
    with pytest.raises(InputError, match=r"row 3, column B.*ditto mark"):
        read("name,status\nA,Active\nB,〃\n", only={"status": ["Active"]})


@seeded(300)
@given(st.sampled_from(sorted(LISTS.iterdir())).flatmap(lambda path: spliced(path.read_bytes())))
def test_a_damaged_list_is_refused_or_has_distinct_members(tmp_path, data):
    (tmp_path / "list.csv").write_bytes(data)
    with suppress(InputError):
        members, _ = read_file(tmp_path / "list.csv", any_status=True, ignore_weights=True)
        assert len({member.label.casefold() for member in members if member.label}) == len(members)
