"""The browser tests' own watch on a page, which each engine must keep."""

import pytest
from helpers.browsers.tab import Tab
from helpers.site_visits import hosted

pytestmark = pytest.mark.long

POLICY = """<meta http-equiv="Content-Security-Policy" content="img-src 'none'">"""


@pytest.mark.parametrize(
    ("markup", "complaint"),
    [
        ("<script>throw new Error('oops')</script>", "oops"),
        ("<script>Promise.reject(new Error('oops'))</script>", "oops"),
        ("<script>setTimeout(() => { location = 'next.html'; throw 'oops' })</script>", "oops"),
        (f"{POLICY}<img src=next.html>", "img-src"),
        ("<script src=ELSEWHERE/empty.js></script>", "it asked for"),
    ],
    ids=["error", "rejection", "error on leaving", "policy", "another host"],
)
def test_what_goes_wrong_on_a_page_fails_the_test(browser, tmp_path, markup, complaint):
    (tmp_path / "next.html").write_text("<head></head>")
    (tmp_path / "empty.js").write_text("")
    # A device sees this server at its relay's address, so its true one is another host's.
    with hosted(tmp_path) as base:
        (tmp_path / "index.html").write_text(f"<head>{markup.replace('ELSEWHERE', base)}")
        with pytest.raises(pytest.fail.Exception, match=complaint), Tab(browser) as tab:
            tab.open(f"{base}/index.html").find("never")


def test_devices_share_no_storage_and_a_device_s_tabs_do(handset, tmp_path):
    (tmp_path / "index.html").write_text("<head></head>")
    with hosted(tmp_path) as base:
        first = handset(f"{base}/index.html")
        first.run("() => localStorage.setItem('mark', 'left')")
        tabs = first.new_tab().open(f"{base}/index.html"), handset(first.driver.current_url)
        assert [tab.run("() => localStorage.getItem('mark')") for tab in tabs] == ["left", None]


def test_a_phone_is_320_pixels_wide(handset, tmp_path):
    phone, head = handset(), '<!doctype html><meta name="viewport" content="width=device-width">'
    for width, fits in ((300, True), (330, False)):
        page = tmp_path / f"{width}.html"
        page.write_text(f'{head}<body style="margin: 0; width: {width}px">Words')
        assert phone.open(page).fits() == fits
