"""axe-core on every screen of the voting page."""

import pytest
from helpers.browsers.axe import faults_on
from helpers.page_languages import choose
from helpers.page_tours import TEMPLATES, Tour

pytestmark = pytest.mark.long


def test_axe_finds_nothing_on_any_screen_and_each_fits_in_german(handset, tmp_path):
    faults, offered = set(), set()

    def look(phone):
        faults.update(faults_on(phone))
        choose(phone, "de")
        if not phone.fits():
            faults.add(f"too wide: {phone.text('h1')}")
        offered.update(tags := phone.values("#chooser option", "value"))
        if "ar" in tags and phone.count("fieldset, dl, table"):
            choose(phone, "ar")
            faults.update(faults_on(phone))
        choose(phone, "en")

    tour = Tour(handset, look)
    tour.whole(tmp_path)
    assert not faults, "\n".join(sorted(faults))
    assert tour.seen == TEMPLATES
    assert {"de", "ar"} <= offered


def test_axe_finds_what_is_folded_away_and_what_is_faint_only_in_the_dark(society, handset):
    spoiling = """() => {
      const folded = every("main")[0].appendChild(document.createElement("details"));
      folded.innerHTML = "<summary>More</summary><input>";
      every("h1")[0].style.color = "#222";
    }"""
    with society.serving() as server:
        phone = handset(server.url)
        phone.reaches("Enter your voting code")
        phone.run(spoiling)
        found = {fault.split(":")[0] for fault in faults_on(phone)}
    assert {"label (light)", "color-contrast (dark)"} <= found
    assert "color-contrast (light)" not in found
