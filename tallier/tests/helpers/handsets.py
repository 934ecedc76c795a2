"""A voter's browser, at the size of a small phone."""

import base64

import zxingcpp
from helpers.browsers.tab import Tab
from helpers.societies import URL

# Draws an SVG element as a camera would see it.
PHOTOGRAPH = """async (markup) => {
  document.body.innerHTML = markup;
  const image = new Image(), copy = document.querySelector("svg");
  copy.setAttribute("width", 400);
  copy.setAttribute("height", 400);
  const text = new XMLSerializer().serializeToString(copy);
  image.src = "data:image/svg+xml," + encodeURIComponent(text);
  await image.decode();
  const canvas = new OffscreenCanvas(400, 400).getContext("2d");
  canvas.fillStyle = "#fff";
  canvas.fillRect(0, 0, 400, 400);
  canvas.drawImage(image, 0, 0);
  const grey = canvas.getImageData(0, 0, 400, 400).data.filter((_, at) => at % 4 == 0);
  return btoa(Array.from(grey, (level) => String.fromCharCode(level)).join(""));
}"""


def scan(tab):
    """The first QR code on its page."""
    [markup, *_] = tab.until(lambda: tab.values("svg", "outerHTML"), "a QR code")
    with Tab(tab.browser) as camera:
        levels = camera.open("about:blank").run(PHOTOGRAPH, markup)
    picture = memoryview(base64.b64decode(levels)).cast("B", (400, 400))
    [code] = zxingcpp.read_barcodes(picture, formats=zxingcpp.BarcodeFormat.QRCode)
    return code.text


class Handset(Tab):
    def start_afresh(self):
        """It keeps the site's data."""
        self.open("about:blank")
        self.network.stop_meddling()
        self.network.preludes.clear()
        self.sent.clear()

    def reaches(self, heading):
        """A screen reader says whatever has the focus, and nothing may be off the screen's side."""
        focused = """(heading) =>
          document.activeElement.matches("h1, h2") && has(document.activeElement, heading)"""
        self.until(lambda: self.run(focused, heading), f"the heading {heading}")
        assert self.fits()

    def reads(self, words):
        self.shows("main", words)

    def type_code(self, code):
        self.reaches("Enter your voting code")
        if self.all("label", "My letter shows the same key"):
            self.press("My letter shows the same key", "Space")
        self.fill("The code in your letter", code)
        self.press("Go on")

    def encrypt(self, *names):
        self.reaches("Mark your ballot")
        for name in names:
            self.press(name, "Space")
        self.press("Review my choices")
        self.reaches("Review: not cast yet")
        self.press("Encrypt my ballot")
        self.reaches("Encrypted, but not cast yet")

    def cast(self, *names):
        self.encrypt(*names)
        self.press("Cast my ballot")
        self.reaches("Your ballot is cast")

    def cast_for(self, poll, proxy, *names):
        """From a meeting's list of ballots."""
        self.reaches("Choose a ballot")
        self.press(f"Poll {poll}: proxy {proxy}")
        self.reaches(f"Mark the ballot of proxy {proxy}")
        for name in names:
            self.press(name, "Space")
        self.press("Review my choices")
        self.press(f"Encrypt the ballot of proxy {proxy}")
        self.press(f"Cast the ballot of proxy {proxy}")
        self.reaches(f"The ballot of proxy {proxy} is cast")

    def go_on(self):
        """From a meeting's receipt, when no ballot is left to cast."""
        self.press("Go on")
        self.reaches("Waiting for the next poll")

    def saved_receipt(self):
        return self.download("Save my receipt").read_bytes()

    @property
    def check_link(self):
        return self.until(lambda: self.values("input[readonly]", "value"), "the link")[0]


def link_of(society, number, server):
    return society.letter(number)["voting_link"].replace(URL, server.url)


def opening_in(link):
    """The code and the nonce."""
    packed = base64.urlsafe_b64decode(link.split("check=")[1])
    return packed[20:52], packed[52:]
