"""One site, one set of minutes and one list of results for a whole meeting."""

import csv
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers.associations import AGAINST, FOR, association
from helpers.browsers.tab import DESKTOP
from helpers.elections import command
from helpers.held_meeting import FLOOR_TEXT, hold_meeting
from helpers.known_meetings import KnownMeeting
from helpers.site_visits import hosted, look_up, visiting, words

from ballotmesh.model.manifest import motion_draft
from ballotmesh.roles.officer.meeting import Meeting
from ballotmesh.support.fingerprints import fingerprint_text

HIVES = "Carried: 4 for, 2 against, 1 abstaining. It needed 4 of the 6 for and against"


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    return hold_meeting(tmp_path_factory.mktemp("meeting") / "meeting")


@pytest.fixture(scope="module")
def published(held):
    return command("publish", held[0], "--json").json


@pytest.fixture(scope="module")
def panel(held):
    with Meeting(held[0]) as meeting:
        return fingerprint_text(meeting.panel.digest)


def test_each_published_record_gives_a_verifier_the_same_outcomes(held, published, panel):
    polls = command("results", held[0], "--json").json["polls"]
    phases = ["counted", "abandoned", "failed", "counted", "counted", None, "ceremony"]
    assert [(poll["poll"], poll["phase"]) for poll in polls] == list(enumerate(phases, 1))
    assert [poll["poll"] for poll in published["polls"]] == [1, 4, 5]
    for poll in published["polls"]:
        verified = command("verify", poll["zip"], "--expect", panel, "--json").json
        assert verified["outcomes"] == polls[poll["poll"] - 1]["outcomes"]

    alone = command("results", held[0], "--poll", 4, "--json").json
    assert alone["outcomes"]["from-the-floor"] == {
        "elected": [],
        "tied": [],
        "vacant": 0,
        "carried": False,
        "turnout": {"met": False, "reached": 3, "needed": 5},
    }
    assert "poll 2: cannot show" in command("results", held[0], "--poll", 2, status=1).err
    with Path(published["csv"]).open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["choice"] == "For"]
    assert [(row["poll"], row["carried"], row["turnout_met"]) for row in rows] == [
        ("1", "yes", "yes"),
        ("4", "no", "no"),
    ]


def test_the_pages_account_for_every_number(browser, published, panel):
    site = Path(published["site"])
    with hosted(site) as base, visiting(browser) as page:

        def read(name):
            page.open(f"{base}/{name}.html")
            assert page.fits()
            assert page.count("img") == 0
            for address in page.addresses("main a[download]"):
                assert (site / address).is_file()
            return page.text("main")

        read("index")
        assert page.texts(".summary li p") == [
            "Carried.",
            "Abandoned by the officer, and never counted. Ballots cast: 2. Guardians who had "
            "approved its count: 1. It was put again as poll 3.",
            "Never held: its key was not made, so nobody could vote.",
            "Not carried: the turnout was too low.",
            "Chair. Winner: Zoë Brandt (Growers).",
            "Steward of the east plots. Winner: André Costa.",
            "Steward of the west plots. Tied: Kofi Mensah; Ines Moreau.",
            "The officer's folder holds nothing of this number, as after a backup is restored. The "
            "holders' boards show whether it was used.",
            "Not counted: its key is not made yet.",
        ]
        assert HIVES in page.text("#poll-1")
        assert "that:\n(a) no plot" in page.text("#poll-1 .wording")
        assert page.texts("#poll-4 .wording p") == FLOOR_TEXT.split("\n\n")
        page.tap(page.find("summary", "Statement by Priya Nair"))
        page.find("details > :not(summary)", "The waiting list is four years long.")

        assert f"ballotmesh verify record-4.zip --expect {panel}" in read("verify")
        assert panel in read("guardians")
        # Poll 4's guardians were the panel's first, third and fourth, and its second was away.
        parts = [text for text in page.texts(".guardian p") if "Poll 4" in text]
        assert [part.removeprefix("Poll 4: ")[:19] for part in parts] == [
            "Approved the count.",
            "Had no part in its ",
            "Was missing from th",
            "Approved the count.",
        ]


def test_one_look_up_finds_a_code_in_any_poll(browser, held, published):
    base, codes = Path(published["site"]).as_uri(), held[1]
    with visiting(browser, DESKTOP) as page:
        page.open(f"{base}/track.html")
        for key, fate, poll in (
            (1, "counted", "Poll 1: Beehives"),
            (2, "abandoned", "Poll 2: From the floor"),
            (4, "counted", "Poll 4: From the floor"),
            ("challenged", "challenged", "Poll 4: From the floor"),
        ):
            assert look_up(page, words(codes[key])) == fate
            assert poll in page.text("#answer")
        page.tap(page.find("a", "See what it held"))
        page.find(".ballot:target")
        assert page.texts(".ballot:target dd") == ["No vote"]

        page.open(f"{base}/track.html")
        assert look_up(page, words(bytes(32))) == "absent"
        assert "made before the count of poll 7" in page.text("#answer")


def test_the_printed_minutes_cover_the_panel_and_every_poll(printer, held, panel, tmp_path):
    answer = command("minutes", held[0], "--json").json
    assert answer["panel_fingerprint"] == panel
    printer.open(Path(answer["minutes"]))
    assert printer.count("img") == 0
    assert printer.count("td.signature") == 4
    (tmp_path / "minutes.pdf").write_bytes(printer.pdf())
    printed = subprocess.check_output(["pdftotext", tmp_path / "minutes.pdf", "-"], text=True)
    sheets = [" ".join(sheet.split()) for sheet in printed.split("\f")[:-1]]
    assert all(f"Annual meeting Panel: {panel}" in sheet for sheet in sheets)
    whole = " ".join(sheets)
    with Meeting(held[0]) as meeting:
        for election in map(meeting.election, (1, 4, 5)):
            assert fingerprint_text(election.certificate.key_fingerprint) in whole
            assert fingerprint_text(election.box_fingerprint) in whole
    for phrase in (
        HIVES,
        "The change takes effect on 1 March.",
        "Poll 2: From the floor Abandoned by the officer",
        "Guardian 3 was missing",
        "Guardians: 1, 3, 4.",
        "holds nothing of this",
        "On the agenda, and not put: The accounts",
    ):
        assert phrase in whole


def test_the_site_grows_with_the_meeting_and_never_loses_a_result(tmp_path):
    folder, site = tmp_path / "meeting", tmp_path / "site"
    with KnownMeeting(folder) as meeting:
        assert (
            "No poll has been put"
            in Path(command("minutes", folder, "--json").json["minutes"]).read_text()
        )
        second = meeting.open()
        assert "no poll has been counted" in command("publish", folder, status=1).err
        meeting.hold(0, 0, 1)
        meeting.cast(second, 1)
        first = command("publish", folder, "--out", site, "--json").json
        assert "not counted yet: 1" in first["notices"][0]
        assert "voting is open" in (site / "index.html").read_text()
        assert not (site / "poll-1").exists()
    earlier = shutil.copytree(folder, tmp_path / "earlier")

    with KnownMeeting(folder) as meeting:
        meeting.count(meeting.election(1))
    next((folder / "poll-2/record/ballots").iterdir()).write_bytes(b"")
    again = command("publish", folder, "--out", site, "--totals-only", "--json").json
    assert again["notices"][0].startswith("Poll 2: The record's files were damaged")
    assert [poll["poll"] for poll in again["polls"]] == [1, 2]
    assert not list(site.glob("poll-*/record/ballots/*"))
    assert "voting is open" not in (site / "index.html").read_text()

    assert "result of poll-1" in command("publish", earlier, "--out", site, status=2).err
    with KnownMeeting(tmp_path / "other") as other:
        other.hold(0)
    assert "another election's" in command("publish", other.folder, "--out", site, status=2).err


def test_one_poll_that_its_record_does_not_bear_out_stops_the_whole_site(tmp_path):
    with KnownMeeting(tmp_path) as meeting:
        meeting.hold(0), meeting.hold(1)
        meeting.store.database.run("UPDATE targets SET count = count + 1 WHERE poll = 2")
    assert "poll 2: the record's totals are not" in command("publish", tmp_path, status=1).err
    assert not (tmp_path / "published").exists()


def test_a_turnout_that_only_the_officers_folder_meets_is_not_published(tmp_path):
    with KnownMeeting(tmp_path) as meeting:
        meeting.hold(0, 0, ballot=motion_draft("That we sell the hall.", turnout="3"))
        meeting.store.database.run("UPDATE targets SET most = 3")
    outcomes = command("results", tmp_path, "--poll", 1, "--json").json["outcomes"]
    assert outcomes["motion"]["carried"]
    assert "the record's outcomes are not" in command("publish", tmp_path, status=1).err


def test_weights_and_proxies_decide_alike_on_the_site_in_the_minutes_and_for_a_verifier(tmp_path):
    """The owners weigh 1, 2 and 4, and the tenants 8 and 16. Bo holds Cy's vote."""
    with association(tmp_path) as club:
        club.issue(most_proxies=1)
        club.amend("give_proxy", "Cy", "Bo")
        for rules in (
            {"groups": ["owners"], "turnout": "6/7", "threshold": "2/3"},
            {"turnout": "20%"},
            {"turnout": "3"},
        ):
            poll = club.open(**rules)
            club.vote(poll, "Bo", AGAINST)
            club.vote(poll, "Bo", FOR, proxy=1)
            club.count(poll)
    folder = club.meeting.folder
    pages = (
        Path(command("publish", folder, "--json").json["site"], "index.html").read_text(),
        Path(command("minutes", folder, "--json").json["minutes"]).read_text(),
        command("results", folder).out,
    )
    for page in pages:
        for sentence in (
            "Carried: 4 for, 2 against, by weight. It needed 4 of the 6 for and against",
            "Turnout: 6 of the 7 votes on the roll. It needed 6, to have at least 6/7.",
            "Turnout: 6 of the 31 votes on the roll. It needed 7, to have at least 20%.",
            "Turnout: 2 ballots. It needed 3.",
            "Counted ballots that a proxy cast: 1.",
        ):
            assert sentence in page

    def carried(*options):
        polls = command("publish", folder, *options, "--json").json["polls"]
        answers = (command("verify", poll["zip"], *options, "--json").json for poll in polls)
        return [answer["outcomes"]["motion"]["carried"] for answer in answers]

    assert carried() == [True, False, False]
    assert carried("--totals-only") == [None, None, False]


def test_a_turnout_cannot_be_lowered_in_the_record(published, tmp_path):
    """ElectionGuard's hash of the manifest leaves it out. The charter's does not."""
    record = shutil.copytree(published["polls"][1]["record"], tmp_path / "record")
    rule, manifest = b'"ballotmesh_turnout": "5"', record / "manifest.json"
    assert rule in manifest.read_bytes()
    manifest.write_bytes(manifest.read_bytes().replace(rule, rule.replace(b"5", b"3")))
    assert "manifest" in command("verify", record, status=1).out
