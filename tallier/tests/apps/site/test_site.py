import random
import shutil

import pytest
from helpers.browsers.tab import DESKTOP
from helpers.published_election import FORMULA, HEBREW, LONG, MARKUP, TITLE
from helpers.site_visits import hosted, look_up, visiting, words

from ballotmesh.apps.site.lookup import write_lookup
from ballotmesh.apps.site.publication import publish
from ballotmesh.protocol.tracking import tracking_digits, tracking_words
from ballotmesh.roles.officer.count.fates import Fate
from ballotmesh.roles.officer.election import Election
from ballotmesh.support.fingerprints import fingerprint_text


@pytest.fixture(scope="module")
def site(counted):
    with Election(counted[0]) as election:
        return publish(election).folder


def read_every_page(page, base, counted):
    def follow(name):
        page.tap(page.find("nav a", name))
        page.until(lambda: page.texts("h1") == [name], name)
        page.until(lambda: page.run("() => document.readyState") == "complete")
        assert page.driver.title == f"{name}: {TITLE}"
        assert page.fits()
        assert page.count("img, i") == 0
        return page.text("main")

    page.open(f"{base}/verify.html")
    text = follow("Results")
    assert f"A tie for 1 seat: {HEBREW}; {FORMULA}." in text
    assert "declared 1 break" in text
    chair = page.find(".contest")
    assert page.texts("tbody bdi", chair) == [MARKUP, HEBREW, FORMULA, LONG]
    assert page.texts(".outcome", chair) == ["Wins", "Tied", "Tied"]
    assert page.texts("td", chair)[:4] == ["3", "60.0%", "1", "20.0%"]
    track, bar = (page.find(part, within=chair).rect["width"] for part in ("svg", "rect"))
    assert bar / track == pytest.approx(0.6, abs=0.01)

    with Election(counted[0]) as election:
        key = fingerprint_text(election.certificate.key_fingerprint)
        board = fingerprint_text(election.charter.terms.roster[2].fingerprint)
    assert key in follow("Guardians")
    assert "Was missing" in page.find(".guardian", board).text
    assert f"ballotmesh verify record.zip --expect {key}" in follow("Check the count")
    assert MARKUP in follow("Challenged ballots")

    follow("Find your ballot")
    assert look_up(page, words(counted[1]["counted"])) == "counted"
    assert look_up(page, words(counted[1]["challenged"])) == "challenged"
    page.tap(page.find("a", "See what it held"))
    page.find(".ballot:target")
    assert page.texts(".ballot:target dd") == [HEBREW, "No vote"]


def test_on_a_phone_from_a_web_host(browser, site, counted):
    with hosted(site) as base, visiting(browser) as page:
        read_every_page(page, base, counted)


@pytest.mark.long
def test_on_a_desktop_from_a_folder(browser, site, counted):
    with visiting(browser, DESKTOP) as page:
        read_every_page(page, site.as_uri(), counted)


def test_each_code_is_told_its_fate_however_it_is_typed(browser, site, counted):
    codes = counted[1]
    right = tracking_words(codes["counted"])
    other = "zoo" if right[6] != "zoo" else "zone"
    with visiting(browser) as page:
        page.open(f"{site.as_uri()}/track.html")
        for typed, fate in [
            *((words(codes[fate]), fate) for fate in ("withheld", "left-out", "absent")),
            (words(codes["past the charter"]), "challenged"),
            (tracking_digits(codes["counted"]), "counted"),
            (", ".join(f"{n}. {word[:4].upper()}" for n, word in enumerate(right, 1)), "counted"),
            (" ".join(right[1:]), "mistyped"),
            (" ".join(["xyzzy", *right[1:]]), "mistyped"),
            (" ".join([*right[:6], other, *right[7:]]), "nearly"),
        ]:
            assert look_up(page, typed) == fate
        assert "Check word 7." in page.text("[role=status]")


def with_codes(site, folder, entries):
    shutil.copytree(site, folder, ignore=shutil.ignore_patterns("rec*", "codes"))
    write_lookup(folder, entries, len(entries))
    return folder


@pytest.fixture(scope="module")
def large_site(site, tmp_path_factory):
    """With 100,000 codes, of which the first shard is lost."""
    rng = random.Random(1)
    codes = sorted(rng.randbytes(32) for _ in range(100_000))
    folder = tmp_path_factory.mktemp("large") / "site"
    large = with_codes(site, folder, [(code, "counted") for code in codes])
    (large / "codes" / "0.js").unlink()
    return large, codes


def test_a_look_up_among_100_000_codes_loads_one_small_file(browser, large_site):
    large, codes = large_site
    assert max(path.stat().st_size for path in (large / "codes").glob("[0-9]*")) < 32_000
    with visiting(browser) as page:
        page.open(f"{large.as_uri()}/track.html")
        loaded = page.added_scripts
        assert look_up(page, words(codes[-1])) == "counted"
        assert loaded == [f"{large.as_uri()}/codes/255.js"]
        assert look_up(page, words(codes[54_321])) == "counted"
        assert look_up(page, words(codes[0])) == "unavailable"


def test_a_slip_in_the_first_word_is_found_in_another_shard(browser, large_site):
    large, codes = large_site
    first, *rest = tracking_words(codes[54_321])
    with visiting(browser) as page:
        page.open(f"{large.as_uri()}/track.html")
        loaded = page.added_scripts
        for typed, fate in [
            (["zoo", *rest], "nearly"),
            (["zoo", "zoo", *rest[1:]], "nearly"),
            ([f"x{first}", *rest], "mistyped"),
        ]:
            assert look_up(page, " ".join(typed)) == fate
            assert f"Check word 1. Is it “{first}”?" in page.text("[role=status]")
        assert look_up(page, " ".join(["zoo"] * 3 + rest[2:])) == "absent"
        assert len(loaded) == 3


def test_every_fate_has_an_answer_of_its_own(browser, site, tmp_path):
    entries = [(bytes([number]) * 32, fate) for number, fate in enumerate(Fate)]
    base, headings = with_codes(site, tmp_path / "site", entries).as_uri(), set()
    with visiting(browser) as page:
        page.open(f"{base}/track.html")
        for code, fate in entries:
            assert look_up(page, words(code)) == fate
            headings.add(page.text("#answer h2"))
    assert len(headings) == len(Fate)


def test_a_secret_typed_by_mistake_is_named_cleared_and_goes_nowhere(browser, large_site):
    base, code, opening = large_site[0].as_uri(), "7K2MQ-9XW4B-T1RZC-0HD5N", "aB3-_x9Z" * 14
    with visiting(browser) as page:
        page.open(f"{base}/track.html")
        loaded = page.added_scripts
        for typed, fate in [
            (code, "voting-code"),
            (f" {code.lower().replace('-', ' ')}\n", "voting-code"),
            (code.replace("-", "")[1:], "voting-code"),
            (f"Your voting code: {code}", "voting-code"),
            (f"https://vote.example.org/#code={code}&key={'0' * 40}", "voting-code"),
            (f"https://vote.example.org/#check={opening}", "check-link"),
            (opening, "check-link"),
        ]:
            assert look_up(page, typed) == fate
            assert page.field("Your tracking code").get_property("value") == ""
            assert typed.strip() not in page.driver.page_source
        for start in ("apple-river-tabel-zebra", "1. apple 2. river 3. canoe 4", "0A1B" * 5):
            assert look_up(page, start) == "mistyped"
        assert (loaded, page.driver.current_url) == ([], f"{base}/track.html")
        assert page.run("() => localStorage.length + sessionStorage.length") == 0


def test_the_page_says_when_a_part_of_it_did_not_load(browser, site, counted, tmp_path):
    copy = shutil.copytree(site, tmp_path / "site", ignore=shutil.ignore_patterns("rec*"))
    typed, notice = words(counted[1]["counted"]), "The look-up has not loaded"
    with visiting(browser) as page:
        (copy / "codes").rename(copy / "aside")
        page.open(f"{copy.as_uri()}/track.html")
        assert look_up(page, typed) == "unavailable"
        (copy / "aside").rename(copy / "codes")
        assert look_up(page, typed) == "counted"
        assert notice not in page.values("body", "textContent")[0]

        (copy / "lookup.js").unlink()
        page.reload()
        assert notice in page.text("body")
