"""axe-core on every page of the site, and on each answer of its look-up."""

import re
import shutil
from pathlib import Path

import pytest
from helpers.browsers.axe import faults_on
from helpers.elections import command
from helpers.held_meeting import hold_meeting
from helpers.ranked_results import counted_folder
from helpers.site_visits import hosted, look_up, visiting, words

from ballotmesh.apps.site import pages
from ballotmesh.apps.site.lookup import write_lookup
from ballotmesh.roles.officer.count.fates import Fate

pytestmark = pytest.mark.long

TEMPLATES = Path(pages.__file__).with_name("templates")
PAGES = [path.stem for path in TEMPLATES.glob("*.html") if "{% extends" in path.read_text("utf-8")]


def published(folder, site, *options):
    command("publish", folder, "--out", site, *options)
    return site


def classes_in(markup):
    return {name for names in re.findall(r'class="([\w -]+)"', markup) for name in names.split()}


def test_axe_finds_nothing_on_any_page(browser, counted, tmp_path, tmp_path_factory):
    ranked = shutil.copytree(counted_folder(tmp_path_factory.getbasetemp()), tmp_path / "election")
    command("merge", ranked, "Di Woo", "--into", "Di Wu")
    sites = (
        published(counted[0], tmp_path / "plain"),
        published(ranked, tmp_path / "ranked", "--totals-only"),
        published(hold_meeting(tmp_path / "held")[0], tmp_path / "meeting"),
    )
    faults, seen = set(), set()
    for site in sites:
        assert {path.stem.split("-")[0] for path in site.glob("*.html")} == set(PAGES)
        with hosted(site) as base, visiting(browser) as page:
            # German has the longest words.
            for name in (f"{stem}{edition}.html" for stem in PAGES for edition in ("", "-de")):
                faults.update(faults_on(page.open(f"{base}/{name}")))
                assert page.fits(), (site.name, name)
                seen |= classes_in(page.driver.page_source)
    assert not faults, "\n".join(sorted(faults))
    # So each part of each template was on some page.
    written = "".join(path.read_text("utf-8") for path in TEMPLATES.glob("*.html"))
    assert classes_in(written) - seen == set()


def test_axe_finds_nothing_in_any_answer(browser, counted, tmp_path):
    site = published(counted[0], tmp_path / "site")
    shutil.rmtree(site / "codes")
    entries = [(bytes([number]) * 32, fate) for number, fate in enumerate(Fate)]
    write_lookup(site, entries, len(entries))
    codes = [words(code) for code, _ in entries]
    slips = words(b"\xf0" * 32), f"zoo {codes[0].split(' ', 1)[1]}", "apple"
    faults, seen = set(), set()
    with hosted(site) as base, visiting(browser) as page:
        page.open(f"{base}/track.html")
        for typed in (*codes, *slips, "7K2MQ-9XW4B-T1RZC-0HD5N", "aB3-_x9Z" * 14):
            seen.add(look_up(page, typed))
            faults.update(faults_on(page))
        for shard in (site / "codes").glob("[0-9]*"):
            shard.write_text("")
        page.reload()
        seen.add(look_up(page, codes[0]))
        faults.update(faults_on(page))
        assert seen == set(page.values("template", "id"))
    assert not faults, "\n".join(sorted(faults))
