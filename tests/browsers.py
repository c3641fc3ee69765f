"""The browsers in which the pages are tested, and a sound card for them that plays to nowhere."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

RATE = 48_000


@pytest.fixture(scope="session")
def sound_card():
    """The environment that leads to a private PulseAudio, if there is one. Firefox plays nothing without."""
    if not shutil.which("pulseaudio"):
        yield {}
        return
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        socket = Path(folder, "socket")
        command = [
            *("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--log-level=0"),
            f"--load=module-null-sink sink_name=nowhere format=float32le rate={RATE} norewinds=1",
            f"--load=module-native-protocol-unix socket={socket} auth-anonymous=1",
        ]
        home = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], folder)
        with subprocess.Popen(command, env=os.environ | home) as server:
            while not socket.exists():
                assert server.poll() is None, "PulseAudio did not start"
                time.sleep(0.05)
            yield {"PULSE_SERVER": f"unix:{socket}"}
            server.kill()


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, sound_card):
    # Some tests also run in a bare installation, which has no Playwright.
    from playwright.sync_api import sync_playwright

    options = {"env": os.environ | sound_card}
    with sync_playwright() as playwright:
        if request.param == "chromium":
            unmuted = ["--mute-audio"] if sound_card else []
            yield playwright.chromium.launch(
                executable_path=shutil.which("chromium"), ignore_default_args=unmuted, **options
            )
        elif firefox := shutil.which("firefox-esr") or shutil.which("firefox"):
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=firefox, **options)
        else:
            pytest.skip("needs Firefox")


def _has_touch(page):
    """Playwright drives an ordinary Firefox through WebDriver BiDi, where its taps do nothing."""
    return page.context.browser.browser_type.name == "chromium"


def finger(page):
    """What taps a point."""
    return page.touchscreen.tap if _has_touch(page) else page.mouse.click


def tap(target):
    (target.tap if _has_touch(target.page) else target.click)()
