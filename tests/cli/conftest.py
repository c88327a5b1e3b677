"""Fixtures for the command line and its pages.

result = cli("khrest", "solve", "--deal", 1, "--json", stdin="", lang="en")
result.status, result.out, result.err, result.json

page = open_page(path, "phone")      # or "desktop"; a console error or a request fails the test
"""

import os
import shutil

import pytest

from tests.cli.running import run_in_process

VIEWPORTS = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 360, "height": 740}}


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command line in this process, in an empty folder of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PODARKI_GAMES", str(tmp_path / "games"))
    monkeypatch.delenv("PODARKI_STORE", raising=False)
    return run_in_process


@pytest.fixture(scope="module")
def browser():
    # Not for the whole session: playwright keeps an event loop running, which would upset Dask.
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        reason = "the pages are tested in Chromium, which is not on PATH"
        (pytest.fail if os.environ.get("PODARKI_REQUIRE_BROWSER") else pytest.skip)(reason)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    faults, pages = [], []

    def open_file(path, viewport="desktop"):
        address = path.resolve().as_uri()
        page = browser.new_page(viewport=VIEWPORTS[viewport], offline=True)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url != address and faults.append(request.url))
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "too wide"
        return page

    yield open_file
    for page in pages:
        page.close()
    assert [fault for fault in faults if not fault.startswith("data:")] == []
