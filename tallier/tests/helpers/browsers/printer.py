"""A page as Chromium prints it."""

import base64

from helpers.browsers.tab import DESKTOP, Tab

_INCHES = {"A4": (8.27, 11.7), "Letter": (8.5, 11)}


class Printer(Tab):
    """It lays pages out for paper, on the screen too."""

    def __init__(self, browser):
        super().__init__(browser, DESKTOP)
        self._emulate("print")
        self._exits.callback(self._emulate, "")

    def _emulate(self, media):
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})

    def pdf(self, paper="A4"):
        width, height = _INCHES[paper]
        margins = {f"margin{side}": 0 for side in ("Top", "Bottom", "Left", "Right")}
        sheet = {"paperWidth": width, "paperHeight": height, **margins}
        return base64.b64decode(self.driver.execute_cdp_cmd("Page.printToPDF", sheet)["data"])
