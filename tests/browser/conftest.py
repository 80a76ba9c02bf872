import os

import pytest
from playwright.sync_api import sync_playwright

from tools.browser import Server, find_chromium, launch
from tools.player import Player

NO_CHROMIUM = "The browser tests need Chromium on PATH (on Debian: apt install chromium)."
DESKTOP = {"viewport": {"width": 1366, "height": 768}}
BLANK = '<svg xmlns="http://www.w3.org/2000/svg"/>'


@pytest.fixture(scope="module")
def browser():
    if find_chromium() is None:
        (pytest.fail if os.environ.get("TK_REQUIRE_BROWSER") else pytest.skip)(NO_CHROMIUM)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    server = Server("play", "--saves", folder / "saves", folder=folder)
    yield server
    server.kill()


@pytest.fixture
def console():
    """The errors that the tabs have logged or thrown. A test fails if it leaves any here."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def new_tab(browser, server, console, request):
    """An indirect parameter gives another device."""
    context = browser.new_context(**getattr(request, "param", DESKTOP))
    context.set_default_timeout(30_000)
    context.on("console", lambda message: message.type == "error" and console.append(message.text))
    context.on("weberror", lambda thrown: console.append(f"{thrown.error.message}\n{thrown.error.stack}"))

    def new_tab(previews=False, **style):
        """The start screen's previews take seconds to paint, so they are blank unless asked for."""
        page = context.new_page()
        if not previews:
            page.route("**/preview", lambda route: route.fulfill(content_type="image/svg+xml", body=BLANK))
        return Player(page, **style)

    yield new_tab
    context.close()
    assert "Traceback" not in server.output
