import os
import re
import shutil
import signal
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright


class Lab:
    """A real server process on a free loopback port."""

    def __init__(self, runs):
        self.runs = runs
        self.start()

    def start(self, port=0):
        command = [sys.executable, "-m", "evolve", "lab", f"--port={port}", "--no-browser"]
        self.process = subprocess.Popen(
            [*command, "--runs", self.runs], stdout=subprocess.PIPE, text=True
        )
        self.address = re.search(r"http://\S+", self.process.stdout.readline())[0]
        self.api = httpx.Client(base_url=f"{self.address}api/", timeout=120, trust_env=False)

    def stop(self, how=signal.SIGKILL):
        self.api.close()
        self.process.send_signal(how)
        self.process.wait()


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """One server for all tests, so each must give its runs names of their own."""
    server = Lab(tmp_path_factory.mktemp("runs"))
    yield server
    server.stop(signal.SIGINT)  # so that it ends its workers


PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox", "firefox-esr"),
}


@pytest.fixture(scope="module")
def browser():
    """Closed after each module, since Playwright's event loop would block `asyncio.run`."""
    name = os.environ.get("EVOLVE_BROWSER", "chromium")
    path = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("EVOLVE_REQUIRE_BROWSER") else pytest.skip
        give_up(f"these tests need {name} on the PATH")
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        if name == "chromium":
            yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        else:  # this channel drives an ordinary Firefox, and not Playwright's own build
            yield playwright.firefox.launch(executable_path=path, channel="moz-firefox")


@pytest.fixture
def page(browser, lab):
    """A page that fails its test on any console error or any request that leaves the lab.

    A test that has the server refuse something sets `page.may_be_refused`.
    """
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    problems = []
    page = context.new_page()
    page.may_be_refused = False

    def read(message):
        is_expected = page.may_be_refused and message.text.startswith("Failed to load resource")
        if message.type == "error" and not is_expected:
            problems.append(message.text)

    page.on("console", read)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda sent: sent.url.startswith(lab.address) or problems.append(sent.url))
    yield page
    context.close()
    assert problems == []
