"""A visitor to a published site."""

import functools
import http.server
import threading
from contextlib import contextmanager

from helpers.browsers.tab import Tab

from ballotmesh.protocol.tracking import tracking_words

PHONE = (360, 740)


@contextmanager
def hosted(site):
    """Below the host's top, as on most web hosts."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}"
        finally:
            server.shutdown()


@contextmanager
def visiting(browser, size=PHONE):
    """Nothing may go wrong on a page, or come from elsewhere."""
    browser.console()
    with Tab(browser, size) as tab:
        yield tab
    assert [text for text in browser.console() if "ERR_FILE_NOT_FOUND" not in text] == []


def look_up(tab, text, field="Your tracking code", button="Look it up"):
    tab.fill(field, text)
    tab.press(button)
    return tab.find("#answer[data-fate]").get_dom_attribute("data-fate")


def words(code):
    return " ".join(tracking_words(code))
