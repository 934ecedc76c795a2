import pytest

from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.textfile import read_text

WESTERN = [
    "Zoë Müller",
    "Seán O\u2019Neill",
    "JOSÉ\u2019S",
    "Þórður Ægisson",
    "Miloš Žák",
    "Conceição",
    "Määttä",
    "Poblacht na hÉireann",
    "„Größe“",
    "£5 for 2 m³, 3 ‰",
    "Col·legi, 1º",
]
OTHER_CODE_PAGES = [
    ("André Costa", "mac_roman"),
    ("Jürgen", "mac_roman"),
    ("Zoë Brandt", "cp850"),
    ("Łukasz", "cp1250"),
    ("Michał Wałęsa", "cp1250"),
    ("Пётр", "cp1251"),
    ("王小明", "gbk"),
]


def read(folder, data):
    (folder / "names.txt").write_bytes(data)
    return read_text(folder / "names.txt", 2 * limits.MIB)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le"])
@pytest.mark.parametrize("name", WESTERN)
def test_one_name_is_enough_to_tell_the_encoding(tmp_path, name, encoding):
    assert read(tmp_path, f"Name\r\n{name}\r\n".encode(encoding)) == f"Name\n{name}\n"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_an_accent_at_the_end_of_a_long_file_is_read(tmp_path, encoding):
    assert read(tmp_path, ("Ann Lee\n" * 140_000 + "Zoë").encode(encoding)).endswith("\nZoë")


@pytest.mark.parametrize(("name", "encoding"), OTHER_CODE_PAGES)
def test_a_name_that_another_code_page_would_garble_is_refused(tmp_path, name, encoding):
    with pytest.raises(InputError, match=r"line 2: is not text in .* save it as UTF-8"):
        read(tmp_path, f"Name\n{name}\n".encode(encoding))
