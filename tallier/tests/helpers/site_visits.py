"""A visitor to a published site, in Chromium."""

import functools
import http.server
import threading
from contextlib import contextmanager

from playwright.sync_api import expect

from ballotmesh.protocol.tracking import tracking_words

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
# Only ends a wait that would never end.
PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def hosted(site):
    """Below the host's top, as on most web hosts."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}"
        finally:
            server.shutdown()


@contextmanager
def visiting(browser, base, viewport):
    """The page and what it has loaded. Nothing may go wrong on it, or come from elsewhere."""
    loaded, complaints = [], []
    with browser.new_context(viewport=viewport) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("request", lambda request: loaded.append(request.url))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("console", lambda message: complaints.append(message.text))
        yield page, loaded
    assert [text for text in complaints if "ERR_FILE_NOT_FOUND" not in str(text)] == []
    assert [url for url in loaded if not url.startswith(base)] == []


def look_up(page, text):
    page.get_by_label("Your tracking code").fill(text)
    page.get_by_role("button", name="Look it up").click()
    return page.locator("#answer[data-fate]").get_attribute("data-fate")


def words(code):
    return " ".join(tracking_words(code))
