"""Starts the browsers that are on PATH, with their telemetry and their use of the network switched off."""

import os
import shutil

PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}
_QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
# Playwright already switches off updates, health reports and safe browsing.
_QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "ui.prefersReducedMotion": 1,
}


def find_browser(name):
    """The path of `chromium` or `firefox`, or None."""
    return next(filter(None, map(shutil.which, PROGRAMS[name])), None)


def launch(playwright, name):
    """Starts a browser. An ordinary Firefox is driven through WebDriver BiDi, which the channel selects."""
    if name == "chromium":
        return playwright.chromium.launch(executable_path=find_browser(name), args=_QUIET_CHROMIUM)
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=find_browser(name),
        firefox_user_prefs=_QUIET_FIREFOX,
        env={**os.environ, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},  # or it ignores `services.settings.server`
    )
