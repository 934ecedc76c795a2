"""Chromium, Firefox and WebKit under WebDriver, and what must differ between them."""

import os
import shutil
import socket
import subprocess
import warnings
from contextlib import ExitStack

from selenium import webdriver
from selenium.webdriver.common.actions.interaction import POINTER_MOUSE, POINTER_TOUCH

# Only ends a wait that would never end.
PATIENCE_S = 240
_WIDEST_PHONE = 500


def _program(*names):
    """Given a driver's path, Selenium downloads nothing and reports nothing."""
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"these tests need {names[0]} on the PATH: see docs/systems.md"
    return found


class Browser:
    """One process, which lends its windows. A new one costs much more than a used one."""

    # Only Chromium makes a click of a driver's touch.
    pointer = POINTER_MOUSE

    def __init__(self, folder, patience_s=PATIENCE_S):
        self.folder, self.patience_s = folder, patience_s
        self.downloads = folder / "downloads"
        self.downloads.mkdir(parents=True, exist_ok=True)

    def __enter__(self):
        with ExitStack() as self._exits:
            # Whatever is not for loopback goes to this proxy, which never listens.
            dead_end = self._exits.enter_context(socket.socket())
            dead_end.bind(("127.0.0.1", 0))
            self.driver = self._exits.enter_context(self._start(dead_end.getsockname()[1]))
            self.driver.command_executor.client_config.timeout = 2 * PATIENCE_S
            self.driver.set_script_timeout(PATIENCE_S)
            self._current = self.driver.current_window_handle
            self._spare, self._sizes = [self._current], {}
            self._exits = self._exits.pop_all()
        return self

    def __exit__(self, *_):
        self._exits.close()

    def lend_window(self, size):
        if self._spare:
            self.turn_to(self._spare.pop())
        else:
            self.driver.switch_to.new_window("window")
            self._current = self.driver.current_window_handle
        if self._sizes.get(self._current) != size:
            self._resize(*size)
            self._sizes[self._current] = size
        return self._current

    def take_back(self, window):
        self.turn_to(window).get("about:blank")
        self._spare.append(window)

    def turn_to(self, window):
        if window != self._current:
            self.driver.switch_to.window(window)
            self._current = window
        return self.driver

    def console(self):
        """What any window has logged since the last call. Only Chromium's driver tells."""
        return []


class Chromium(Browser):
    pointer = POINTER_TOUCH

    def _start(self, proxy_port):
        options = webdriver.ChromeOptions()
        options.binary_location = _program("chromium")
        options.unhandled_prompt_behavior = "accept"
        for switch in (
            "headless",
            "disable-gpu",
            "hide-scrollbars",
            "disable-component-update",
            "disable-extensions",
            "disable-quic",
            # Each window would load two pages for its address bar.
            "disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
            f"proxy-server=127.0.0.1:{proxy_port}",
            "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            f"user-data-dir={self.folder / 'profile'}",
            *(["no-sandbox"] if os.geteuid() == 0 else []),
        ):
            options.add_argument(f"--{switch}")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        driver = webdriver.Chrome(options, webdriver.ChromeService(_program("chromedriver")))
        saving = {"behavior": "allow", "downloadPath": str(self.downloads)}
        driver.execute_cdp_cmd("Browser.setDownloadBehavior", saving)
        return driver

    def _resize(self, width, height):
        is_phone, tell = width <= _WIDEST_PHONE, self.driver.execute_cdp_cmd
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": is_phone}
        tell("Emulation.setDeviceMetricsOverride", screen)
        tell("Emulation.setTouchEmulationEnabled", {"enabled": is_phone})

    def console(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]


class Firefox(Browser):
    def _start(self, proxy_port):
        options = webdriver.FirefoxOptions()
        options.binary_location = _program("firefox-esr", "firefox")
        options.unhandled_prompt_behavior = "accept"
        options.add_argument("-headless")
        options.enable_bidi = True
        options.preferences.update(
            {
                "network.proxy.type": 1,
                "network.proxy.http": "127.0.0.1",
                "network.proxy.http_port": proxy_port,
                "network.proxy.ssl": "127.0.0.1",
                "network.proxy.ssl_port": proxy_port,
                "network.proxy.allow_bypass": False,
                "network.proxy.failover_direct": False,
                "network.dns.disabled": True,
                "browser.download.folderList": 2,
                "browser.download.dir": str(self.downloads),
                "browser.download.alwaysOpenPanel": False,
            }
        )
        service = webdriver.FirefoxService(
            _program("geckodriver"), service_args=["--profile-root", str(self.folder)]
        )
        return webdriver.Firefox(options, service)

    def _resize(self, width, height):
        """Its window cannot be as narrow as a phone."""
        viewport = {"width": width, "height": height}
        self.driver.browsing_context.set_viewport(context=self._current, viewport=viewport)


class WebKit(Browser):
    """WebKitGTK's MiniBrowser, which has no headless mode."""

    def _start(self, proxy_port):
        settings = self.folder / ".config"
        (settings / "gtk-3.0").mkdir(parents=True)
        # Its toolbar would keep the window wider than a phone.
        (settings / "gtk-3.0/gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0 }")
        (settings / "user-dirs.dirs").write_text(f'XDG_DOWNLOAD_DIR="{self.downloads}"\n')
        display = [_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
        screen = self._exits.enter_context(subprocess.Popen(display, stdout=subprocess.PIPE))
        self._exits.callback(screen.terminate)
        environment = os.environ | {
            "DISPLAY": f":{int(screen.stdout.readline())}",
            "HOME": str(self.folder),
            "XDG_CONFIG_HOME": str(settings),
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        options, proxy = webdriver.WebKitGTKOptions(), f"127.0.0.1:{proxy_port}"
        options.unhandled_prompt_behavior = "accept"
        options.set_capability(
            "proxy",
            {
                "proxyType": "manual",
                "httpProxy": proxy,
                "sslProxy": proxy,
                "noProxy": ["127.0.0.1"],
            },
        )
        service = webdriver.WebKitGTKService(_program("WebKitWebDriver"), env=environment)
        # Selenium's own class for it makes a call that Selenium has deprecated.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            return webdriver.WebKitGTK(options, service)

    def _resize(self, width, height):
        self.driver.set_window_size(width, height)


ENGINES = {"chromium": Chromium, "firefox": Firefox, "webkit": WebKit}
