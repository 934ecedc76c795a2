import random

import pytest

from ballotmesh.support import limits
from ballotmesh.support.errors import InputError
from ballotmesh.support.textfile import read_text

WESTERN = [
    "Zoë Müller",
    "Seán O\u2019Neill",
    "Þórður Ægisson",
    "Miloš Žák",
    "Conceição",
    "Määttä",
    "Poblacht na hÉireann",
    "„Größe“",
    "£5 for 2 m³, 3 ‰",
    "Col·legi, 1º",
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


def test_valid_utf_8_is_never_taken_for_anything_else(tmp_path):
    names, chance = [*WESTERN, "Иванова", "Żółć", "王小明", "محمد", "Nguyễn Văn"], random.Random(1)
    for _ in range(200):
        text = "".join(f"{n};{chance.choice(names)}\n" for n in range(chance.randint(1, 9)))
        assert read(tmp_path, text.encode()) == text


def test_a_large_file_must_be_utf_8(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ANY_ENCODING_BYTES", 4)
    assert read(tmp_path, "Zoë Müller".encode("utf-8-sig")) == "Zoë Müller"
    with pytest.raises(InputError, match=r"names\.txt: is so large that it must be UTF-8"):
        read(tmp_path, "Zoë Müller".encode("cp1252"))
