import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.tab import PATIENCE_S, Tab
from tests.web.shared import shared
from undersong import Library

__all__ = ["shared"]

PROBE = Path(__file__).with_name("probe.js")


# Playwright runs an event loop in this thread, which must be gone before other tests start theirs.
@pytest.fixture(scope="module")
def launch():
    """Starts Chromium with an autoplay policy, once for each policy."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Install Chromium to test the player, as with `apt install chromium`.")
    expect.set_options(timeout=1000 * PATIENCE_S)
    browsers = {}

    with sync_playwright() as playwright:

        def launch(policy):
            if policy not in browsers:
                arguments = [f"--autoplay-policy={policy}"]
                browsers[policy] = playwright.chromium.launch(
                    executable_path=chromium, args=arguments
                )
            return browsers[policy]

        yield launch
        for browser in browsers.values():
            browser.close()


@pytest.fixture
def open_tab(launch):
    """Opens a link in a new tab. An exception or a policy violation in a page fails the test."""
    contexts, faults = {}, []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_tab(link, *, autoplay=True):
        if autoplay not in contexts:
            policy = "no-user-gesture-required" if autoplay else "document-user-activation-required"
            context = contexts[autoplay] = launch(policy).new_context()
            context.add_init_script(path=PROBE)
            context.on("weberror", lambda fault: faults.append(fault.error.stack))
            context.on("console", note_violation)
        page = contexts[autoplay].new_page()
        if autoplay:
            page.goto(link)
        else:
            # Chromium takes any look at the page for a press, so wait for the refusal without one.
            with page.expect_console_message(lambda message: message.text == "NotAllowedError"):
                page.goto(link)
        return Tab(page)

    yield open_tab
    for context in contexts.values():
        context.close()
    assert not faults


@pytest.fixture
def server(serve, scanned_home):
    return serve("play", "--port", 0)


@pytest.fixture
def tab(server, open_tab):
    """The only tab of a focus session on the demo's music."""
    return open_tab(server.link)


@pytest.fixture
def library(shared, request):
    """The shared server's library, as this test's own profile has it."""
    with Library(shared.home, re.sub(r"\W", "_", request.node.name)) as library:
        yield library


@pytest.fixture
def own_tab(shared, library, open_tab):
    """The only tab of that profile, which is hearing focus."""
    tab = open_tab(f"{shared.link}&profile={library.profile}")
    tab.hear()
    return tab
