import base64
import json

import pytest
from helpers.elections import Trial, command
from helpers.phones import read_mailing
from helpers.societies import MEMBERS, URL

from ballotmesh.roles.officer.polling.box import BallotBox
from ballotmesh.roles.officer.polling.roll_import import take_roll
from ballotmesh.support.errors import BallotmeshError, InputError


def credentials(keyed, tmp_path, text, *flags, url=URL, status=0):
    (tmp_path / "list.csv").write_text(text)
    files = keyed.registrar.folder, keyed.public_file, tmp_path / "list.csv"
    return command("credentials", *files, "--url", url, *flags, status=status)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("id,name,style\n07,A,coast\n8,B,coast\n7,C,coast\n8,D,coast\n", "row 4: '7' is in row 2"),
        ("name,style\nZoë  Ek,coast\nZOË EK,coast\n", "row 3: 'ZOË EK' is in row 2"),
        ("id,name,style\n,Ada,coast\n", "row 2, column A: the member has no number"),
        ("id,style\n1.23E+11,coast\n", "a spreadsheet has rounded"),
        ("name,style\nAda,cost\n", "did you mean 'coast'"),
        ("name\nAda\n", "row 2: the member has no group or ballot style"),
        ("name,style\nLund, Ada,coast\n", "more cells than the header"),
        ("name,style\n", "has no members"),
    ],
)
def test_a_bad_list_leaves_no_letters_and_can_be_mended(keyed, tmp_path, text, complaint):
    refusal = credentials(keyed, tmp_path, text, status=2).err
    assert complaint in refusal
    assert "list.csv" in refusal
    assert not list(keyed.registrar.folder.glob("*letters*"))
    assert "4 members" in credentials(keyed, tmp_path, MEMBERS).out


def test_the_roll_is_sorted_keys_and_only_the_letters_have_codes(keyed, tmp_path):
    assert (
        "https://" in credentials(keyed, tmp_path, MEMBERS, url="http://example.org", status=2).err
    )
    credentials(keyed, tmp_path, MEMBERS + "5,=<script>x</script>,,coast\n")
    folder = keyed.registrar.folder
    letters = list(read_mailing(folder / "letters"))
    _, *lines = map(json.loads, (folder / "roll.jsonl").read_text().splitlines())
    assert [(base64.b64decode(line["credential"]), line["style"]) for line in lines] == sorted(
        (keyed.phone(row["voting_code"]).signer.public_key, row["Style"]) for row in letters
    )
    kept = b"".join(path.read_bytes() for path in folder.iterdir() if path.is_file())
    assert not any(row["voting_code"][:11].encode() in kept for row in letters)
    assert b"Lund" not in (folder / "roll.jsonl").read_bytes()
    assert letters[4]["Name"].startswith("'=")
    assert "<script>" not in (folder / "letters/letters-0001.html").read_text()
    assert "signed already" in credentials(keyed, tmp_path, MEMBERS, status=1).err


def test_the_poll_waits_for_the_roll_and_takes_no_anonymous_file(keyed, tmp_path):
    folder = keyed.election.folder
    assert "ballotmesh credentials" in command("status", folder).out
    assert "first take the roll" in command("open", folder, status=1).err
    credentials(keyed, tmp_path, MEMBERS)
    taken = command("roll", folder, keyed.registrar.folder / "roll.jsonl", "--json").json
    assert taken["roll"]["members"] == 4
    command("open", folder)
    (tmp_path / "votes.csv").write_text("style,mayor\ninland,zoe\n")
    assert "name no voter" in command("cast", folder, tmp_path / "votes.csv", status=2).err
    command("close", folder, "--confirm", "close")


def test_amendments_by_command(society):
    office = society.registrar.folder
    command("registrar", "revoke", office, "2", typed="no\n", status=1)
    assert "Bo Ek (2)" in command("registrar", "revoke", office, "bo ek", typed="revoke\n").err
    assert "struck off" in command("registrar", "reissue", office, "2", status=1).err
    command("registrar", "reissue", office, "003", "--confirm", "reissue")
    command("registrar", "add", office, "4", "--style", "coast", status=2)
    added = command("registrar", "add", office, "5", "--style", "coast", "--json").json
    taken = command("roll", society.election.folder, added["roll"], "--json").json
    assert (taken["new_amendments"], taken["roll"]["members"]) == (3, 4)
    assert taken["roll"]["fingerprint"] == added["fingerprint"]
    assert society.hand_over() == 0


@pytest.mark.parametrize(
    ("forge", "complaint"),
    [
        (lambda lines: lines[:3], "not those that the registrar signed"),
        (lambda lines: [line.replace(b"inland", b"coast") for line in lines], "not those"),
        (lambda lines: [lines[0], lines[2], lines[1], *lines[3:]], "rising order"),
        (lambda lines: [lines[0].replace(b": 4", b": 3"), *lines[1:]], "did not sign"),
        (lambda lines: [*lines[:5], lines[6]], "line 6: the registrar .* did not sign"),
        (lambda lines: [*lines, b"x" * 5000], "too long"),
        (lambda lines: [], "not a Ballotmesh roll"),
    ],
)
def test_a_changed_roll_is_refused_whole(keyed, tmp_path, forge, complaint):
    credentials(keyed, tmp_path, MEMBERS)
    keyed.registrar.revoke("1")
    keyed.registrar.revoke("2")
    with pytest.raises(InputError, match=complaint):
        take_roll(keyed.election, forge(list(keyed.registrar.roll.lines())))
    assert keyed.election.store.database.value("SELECT count(*) FROM credentials") == 0
    with pytest.raises(BallotmeshError, match="first take the roll"):
        BallotBox(keyed.election).open()


def test_the_charter_names_the_registrar(tmp_path):
    made = command("registrar", "init", tmp_path / "office", "--json").json
    assert command("registrar", "init", tmp_path / "office", "--json").json == made
    assert "no roll yet" in command("registrar", "export", tmp_path / "office", status=1).err
    with Trial(tmp_path, 1, 1) as trial:
        charter = "charter", trial.election.folder, "--port", trial.boards.port(0)
        charter += "--guardian", trial.terms.roster[0].name, "--registrar"
        command(*charter, tmp_path / "boards/mesh.json", status=2)
        assert made["fingerprint"] in command(*charter, made["key"]).out
