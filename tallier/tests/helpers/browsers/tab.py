"""One page in any engine, as a test reads and works it."""

import json
import re
import time
from contextlib import ExitStack

import pytest
from helpers.browsers.network import WATCH, Network
from selenium.common import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

PHONE, DESKTOP = (320, 640), (1280, 800)
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.02, 0.2
# What every script can use.
_TOOLS = """
const plain = (text) => (text ?? "").replace(/\\s+/g, " ").trim();
const has = (one, text) => plain(one.textContent).toLowerCase().includes(text.toLowerCase());
const every = (selector, within) => [...(within ?? document).querySelectorAll(selector)];
const labelsOf = (one) => [
  plain(one.getAttribute("aria-label")),
  ...Array.from(one.labels ?? [], (label) => plain(label.textContent)),
];
"""
_FOCUS = """(name, within) => {
  const target = every("button, summary, a, input, select, textarea", within).find((one) =>
    labelsOf(one).includes(name) || (one.matches("button, summary, a") && has(one, name)));
  target?.focus();
  return document.activeElement === target;
}"""
_FIELD = """(label, within) => every("input, select, textarea", within).find((one) =>
  labelsOf(one).some((text) => text.includes(label)))"""
# Drivers cannot type what lies beyond Unicode's first plane.
_FILL = """(field, text) => {
  field.focus();
  field.select();
  document.execCommand(text ? "insertText" : "delete", false, text);
}"""


class Tab:
    """A window of a device of its own, unless it is given another's network.

    Selectors are CSS. Whatever finds an element waits for it, and gives Selenium's, which can be
    used until another tab is. Leaving `with` fails if any script did, or asked another host.
    """

    def __init__(self, browser, size=PHONE, network=None):
        self.browser, self._exits = browser, ExitStack()
        self.network = network or self._exits.enter_context(Network())
        self.sent, self.errors = self.network.sent, self.network.errors
        self.added_scripts = []
        self._window = browser.lend_window(size)
        self._exits.callback(browser.take_back, self._window)

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        with self._exits:
            if not failure:
                self.until(lambda: self.run("() => true"), "the page")
        assert failure or self.errors == []

    @property
    def driver(self):
        return self.browser.turn_to(self._window)

    def new_tab(self):
        """Of the same device. It closes with this one."""
        return self._exits.enter_context(type(self)(self.browser, network=self.network))

    def prefer(self, *languages):
        """The browser's languages, for pages that it is served from now on."""
        self.network.preludes.append(f"""const languages = {json.dumps(languages)};
            Object.defineProperty(navigator, "languages", {{ value: languages }});
            Object.defineProperty(navigator, "language", {{ value: languages[0] }});""")

    def open(self, url):
        """Or a file's path."""
        self.driver.get(self.network.address_of(url) if isinstance(url, str) else url.as_uri())
        return self

    def reload(self):
        self.driver.refresh()

    def run(self, function, *arguments):
        """A JavaScript function, which may be async. A page's globals are members of `window`."""
        answer = self.driver.execute_script(
            f"""{WATCH}{_TOOLS}
            return Promise.resolve(({function})(...arguments)).then((result) =>
              [result ?? null, window.watched.errors.splice(0), window.watched.scripts.splice(0)]);
            """,
            *arguments,
        )
        if answer is None:
            raise WebDriverException("the page was replaced while the script ran")
        result, errors, scripts = answer
        self.errors += errors
        self.added_scripts += scripts
        return result

    def until(self, ask, what="it"):
        """The first answer that is true. A page that is being replaced gives none."""
        give_up_at, pause_s, trouble = (
            time.monotonic() + self.browser.patience_s,
            _FIRST_PAUSE_S,
            "",
        )
        while time.monotonic() < give_up_at and not self.errors:
            try:
                if answer := ask():
                    return answer
            except WebDriverException as error:
                trouble = error.msg
            time.sleep(pause_s)
            pause_s = min(1.5 * pause_s, _LONGEST_PAUSE_S)
        pytest.fail(f"{what} never came: {self.errors or trouble}\n{self.texts('body')}")

    def shows(self, selector, words):
        """Waits for a text or a pattern in the first such element, with single spaces."""
        pattern = words if isinstance(words, re.Pattern) else re.compile(re.escape(words))
        reading = "(selector) => every(selector).slice(0, 1).map((one) => plain(one.textContent))"
        self.until(lambda: any(map(pattern.search, self.run(reading, selector))), repr(words))

    def all(self, selector, text="", within=None):
        """Those that have the text, and are to be seen now."""
        finding = """(selector, text, within) =>
          every(selector, within).filter((one) => has(one, text) && one.checkVisibility())"""
        return self.run(finding, selector, text, within)

    def find(self, selector, text="", within=None):
        return self.until(lambda: self.all(selector, text, within), f"{selector} {text}")[0]

    def named(self, selector, name, within=None):
        """By the name that the engine itself would give a screen reader."""

        def ask():
            found = self.all(selector, within=within)
            return next((one for one in found if name in " ".join(one.accessible_name.split())), 0)

        return self.until(ask, f"{selector} named {name}")

    def field(self, label, within=None):
        return self.until(lambda: self.run(_FIELD, label, within), f"the field {label}")

    def count(self, selector):
        """Seen or unseen."""
        return self.run("(selector) => every(selector).length", selector)

    def values(self, selector, name, within=None):
        """That property of each, at once."""
        reading = "(selector, name, within) => every(selector, within).map((one) => one[name])"
        return self.run(reading, selector, name, within)

    def addresses(self, selector):
        """As those links are written. WebKit's driver would resolve them."""
        reading = '(selector) => every(selector).map((link) => link.getAttribute("href"))'
        return self.run(reading, selector)

    def texts(self, selector, within=None):
        """As they are laid out. WebKit alone ends some with a line break."""
        return [text.rstrip("\n") for text in self.values(selector, "innerText", within)]

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def fits(self):
        """Nothing is off the screen's side. A phone would widen `innerWidth` to hold it."""
        return self.run('() => every("html").every((one) => one.scrollWidth <= one.clientWidth)')

    def key(self, name):
        ActionChains(self.driver).send_keys(getattr(Keys, name.upper())).perform()

    def press(self, name, key="Enter", within=None):
        """By the keyboard alone: a control with that label, or a button or link with that text."""
        self.until(lambda: self.run(_FOCUS, name, within), f"the control {name}")
        self.key(key)

    def fill(self, label, text, within=None):
        self.run(_FILL, self.field(label, within), text)

    def middle_of(self, element):
        """Once it is scrolled to."""
        measuring = """(element) => {
          element.scrollIntoView({ block: "center" });
          const { x, y, width, height } = element.getClientRects()[0];
          return [x + width / 2, y + height / 2].map(Math.round);
        }"""
        return self.run(measuring, element)

    def tap_at(self, x, y):
        pointer = PointerInput(self.browser.pointer, "finger")
        actions = ActionBuilder(self.driver, mouse=pointer, duration=0)
        actions.pointer_action.move_to_location(x, y).pointer_down().pointer_up()
        actions.perform()

    def tap(self, element):
        """Waits until a tap would reach it."""
        reaching = """(element, x, y) => {
          const hit = document.elementFromPoint(x, y);
          return element.contains(hit) || hit?.closest("label")?.control === element;
        }"""
        self.until(lambda: self.run(reaching, element, *self.middle_of(element)), "its turn")
        self.tap_at(*self.middle_of(element))

    def download(self, name):
        """The file that a press on that link saves. The next one removes it."""
        for earlier in self.browser.downloads.iterdir():
            earlier.unlink()
        self.press(name)

        def saved():
            # Each engine writes under another name, and may hold the true one with an empty file.
            match list(self.browser.downloads.iterdir()):
                case [file] if not re.search(r"^\.|\.(part|..download)$", file.name):
                    return file.stat().st_size and file

        return self.until(saved, "the download")
