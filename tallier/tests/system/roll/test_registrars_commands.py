"""A meeting's roll from the command line, carried by file."""

import pytest
from helpers.associations import MEMBERS, URL
from helpers.elections import command

from ballotmesh.roles.officer.file_names import PUBLIC_NAME


@pytest.fixture
def registrar(unrolled):
    def run(step, *arguments, **options):
        return command("registrar", step, unrolled.registrar.folder, *arguments, **options)

    return run


def test_credentials_stop_at_rare_weights_and_letters_pin_the_panel(unrolled, tmp_path):
    (tmp_path / "members.csv").write_text(MEMBERS.replace(",16", ",12.5"))
    office, meeting = unrolled.registrar.folder, unrolled.meeting
    issue = "credentials", office, meeting.panel_file, tmp_path / "members.csv", "--url", URL
    assert "--accept-rare-weights" in command(*issue, status=2).err
    assert "another panel" in command(*issue, "--expect", "0" * 40, status=2).err
    assert unrolled.registrar.roll.digest is None
    assert not (office / "letters").exists()
    pinned = meeting.panel.digest[:20].hex()
    assert "'Owners' 3" in command(*issue, "--accept-rare-weights", "--expect", pinned).out
    assert (office / "letters/mail-merge.csv").read_text().count(f"&key={pinned}") == 5
    assert "weight of <b>12.5</b>" in (office / "letters/letters-0001.html").read_text()
    taken = command("roll", meeting.folder, office / "roll.jsonl", "--json").json["roll"]
    assert (taken["members"], taken["weight"], taken["weight_decimals"]) == (5, 275, 1)
    one_poll = meeting.put().files / PUBLIC_NAME
    assert "one roll for all" in command(*issue[:2], one_poll, *issue[3:], status=2).err


@pytest.mark.parametrize(
    ("details", "cause"),
    [
        (("--weight", "2"), "has no group"),
        (("--group", "Onwers", "--weight", "2"), "did you mean 'Owners'"),
        (("--group", "Owners"), "give theirs with --weight"),
        (("--group", "Owners", "--weight", "2.5"), "at most 0 decimals"),
        (("--group", "Owners", "--weight", "1,500"), "is not a number"),
        (("--group", "Owners", "--weight", "3"), "--accept-rare-weights"),
        (("--group", "Owners", "--weight", 2**40, "--accept-rare-weights"), "more than the limit"),
    ],
)
def test_an_addition_needs_a_sound_group_and_weight(club, registrar, details, cause):
    before = club.registrar.roll.digest
    assert cause in registrar("add", "6", "--name", "Flo", *details, status=2).err
    assert club.registrar.roll.digest == before
    assert not list(club.registrar.folder.glob("letters-amendment-*"))


def test_a_poll_with_an_addition_a_proxy_and_paper_is_closed_by_file(club, registrar, tmp_path):
    poll, folder = club.open(), club.meeting.folder
    registrar("add", "Flo", "--group", "tenants", "--weight", "3", "--accept-rare-weights")
    assert '"Proxy 1" on your page is the vote of Flo' in registrar("proxy", "Flo", "2").out
    assert "--poll" in registrar("paper", "Flo", status=2).err
    asked = registrar("paper", "Flo", "--poll", "1", typed="paper\n").err
    assert "of theirs:\n  Flo" in asked
    assert "ONLY to proxy Bo (2)" in asked
    registrar("take-back", "Flo")
    assert "has given no proxy" in registrar("take-back", "Flo", status=2).err
    registrar("close", "--poll", "1", typed="no\n", status=1)
    registrar("close", "--poll", "1", "--confirm", "close")
    assert "past changing: poll 1" in registrar("seal", "--confirm", "seal").out
    taken = command("roll", folder, club.registrar.folder / "roll.jsonl", "--json").json["roll"]
    assert (taken["closed_polls"], taken["sealed"], taken["weight"]) == ([1], True, 34)
    assert "handed out, and are not cast: 1" in command("close", folder, status=1).err
    (tmp_path / "paper.csv").write_text("Motion\nFor\n")
    command("cast", folder, tmp_path / "paper.csv")
    command("close", folder, "--confirm", "close")
    assert club.count(poll)[:2] == (3, 0)
