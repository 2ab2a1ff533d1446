import asyncio
import re
import shutil
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.browsers import Chromium, running
from tests.browser.tab import PATIENCE_S, Tab
from tests.web.shared import sharing
from undersong import Library


@pytest.fixture(scope="session")
def _playwright():
    """Its loop, and a function that starts Chromium, once for each autoplay policy."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Install Chromium to test the player, as with `apt install chromium`.")
    expect.set_options(timeout=1000 * PATIENCE_S)
    playwright = sync_playwright().start()
    with running(loop := asyncio.get_running_loop()):
        launch = cache(lambda autoplay: Chromium(playwright, program, autoplay=autoplay))
    yield loop, launch
    with running(loop):
        playwright.stop()


@pytest.fixture
def open_tab(_playwright):
    """Opens a link in a new tab. An exception or a policy violation in a page fails the test."""
    loop, launch = _playwright
    used = set()

    def open_tab(link, *, autoplay=True, size=None):
        used.add(chromium := launch(autoplay))
        page = chromium.page()
        if size:
            page.set_viewport_size(size)
        if autoplay:
            page.goto(link)
        else:
            # Chromium takes any look at the page for a press, so wait for the refusal without one.
            with page.expect_console_message(lambda message: message.text == "NotAllowedError"):
                page.goto(link)
        return Tab(page)

    with running(loop):
        yield open_tab
        assert [fault for chromium in used for fault in chromium.tidy()] == []


@pytest.fixture(scope="session")
def start_server(tmp_path_factory, _scanned_home):
    """Serves a copy of the scanned home, which `furnish` may change first, within a `with`."""

    def start_server(*options, furnish=lambda home: None, **how):
        home = shutil.copytree(_scanned_home, tmp_path_factory.mktemp("served") / "home")
        furnish(home)
        return sharing(home, *options, **how)

    return start_server


@pytest.fixture(scope="session")
def shared(start_server):
    """One server for all tests that leave its library as it is. They are different profiles."""
    with start_server() as server:
        yield server


@pytest.fixture
def server(serve, scanned_home):
    return serve("play", "--port", 0)


@pytest.fixture
def library(shared, request):
    """The shared server's library, as this test's own profile has it."""
    with Library(shared.home, re.sub(r"\W", "_", request.node.name)[:100]) as library:
        yield library


@pytest.fixture
def link(shared, library):
    return f"{shared.link}&profile={library.profile}"


@pytest.fixture
def own_tab(link, open_tab):
    """The only tab of that profile, which is hearing focus."""
    tab = open_tab(link)
    tab.hear()
    return tab
