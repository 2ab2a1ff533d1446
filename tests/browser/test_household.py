"""Accounts, on plain http at a LAN's address, which is no secure context, and under a sub-path."""

import json
import socket
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.browser.browsers import LAN_NAME, PHONE
from tests.browser.tab import HANG_UP, Tab
from tests.web.household import cheap_hashes, rig_a_server  # noqa: F401
from undersong import Library
from undersong.app.accounts import Accounts
from undersong.app.home import Home
from undersong.domain.listen import Outcome

PASSWORD = "correct horse"


class Visit(Tab):
    @property
    def state(self):
        """Asked from the page, since only Chromium knows where the name leads."""
        return self.page.evaluate("fetch('api/session').then((answer) => answer.json())")

    def sign_in(self, name, password=PASSWORD):
        form = self.page.get_by_role("form", name="Sign in")
        form.get_by_label("Name").fill(name)
        form.get_by_label("Password").fill(password)
        self.page.keyboard.press("Enter")

    def enter(self, name, password=PASSWORD):
        self.sign_in(name, password)
        expect(self.page.locator("#account-who")).to_have_text(f"Signed in as {name}")
        expect(self.page.locator("#door")).to_be_hidden()


@pytest.fixture(scope="module")
def served(start_server, cheap_hashes):  # noqa: F811
    def add_the_owner(home):
        with Accounts(Home(home)) as accounts:
            accounts.add("olga", PASSWORD)

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://{LAN_NAME}:{port}/music"
    options = "--port", port, "--public-url", url
    with start_server(*options, furnish=add_the_owner, prepare=rig_a_server) as server:
        yield server


@pytest.fixture
def accounts(served):
    with Accounts(Home(served.home)) as accounts:
        yield accounts


@pytest.fixture
def visit(served, accounts, open_tab):
    """Signs in as an account, which is added if it is new. `elsewhere` is another device."""

    def visit(name, *, elsewhere=False, size=None):
        if name not in {member.name for member in accounts.members()}:
            accounts.add(name, PASSWORD)
        link = served.link.replace(LAN_NAME, "127.0.0.1") if elsewhere else served.link
        tab = Visit(open_tab(link, size=size).page)
        tab.enter(name)
        return tab

    return visit


def presses(served, profile):
    with Library(served.home, profile) as library:
        return [(x.entry, x.outcome) for x in library.listens() if x.outcome != "interrupted"]


def test_a_member_signs_in_and_listens_without_leaving_the_sub_path(served, accounts, open_tab):
    accounts.add("ana", PASSWORD)
    tab, asked = Visit(open_tab("about:blank", size=PHONE).page), set()
    page, note = tab.page, lambda request: asked.add(request.url)
    page.on("request", note)
    page.goto(served.link.rstrip("/"))
    assert not page.evaluate("isSecureContext")
    expect(page.get_by_role("textbox", name="Name")).to_be_focused()
    expect(tab.button("Skip")).to_be_hidden()
    fields = page.locator("#sign-in .field").evaluate_all("all => all.map((x) => x.autocomplete)")
    assert fields == ["username", "current-password"]
    tab.sign_in("ana", "a wrong one")
    expect(page.get_by_role("alert")).to_contain_text("password")
    tab.audit()

    tab.enter("ana")
    first = tab.hear()
    expect(page.locator("#sign-in-password")).to_have_value("")
    page.keyboard.press("s")
    tab.hear(after=first)
    assert presses(served, "ana") == [(first["id"], Outcome.SKIPPED)]
    page.keyboard.press("a")
    page.locator(".tiles .item:has(img)").first.click()
    with page.expect_response("**/pieces/0"):
        tab.button("Play album").click()
    page.keyboard.press("Escape")

    tab.open("Settings")
    expect(page.get_by_role("heading", name="Your data")).to_be_visible()
    for name in ("Add a folder…", "Servers…", "Publish…", "Accounts…", "Sensing off"):
        expect(page.get_by_text(name, exact=True)).to_be_hidden()
    expect(page.locator("#settings .error")).to_be_empty()

    page.remove_listener("request", note)
    links = page.locator("[href]:not([target])").evaluate_all("all => all.map((x) => x.href)")
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    manifest = json.loads(found["data"])
    own = [manifest["start_url"], manifest["scope"], *(x["src"] for x in manifest["icons"])]
    urls = {*asked, *links, *(urljoin(found["url"], x) for x in own)} - {served.link.rstrip("/")}
    assert [x for x in urls if not x.startswith((served.link, "blob:"))] == []
    assert all("/music/" in key for key in page.evaluate("Object.keys(localStorage)"))


def test_presses_wait_through_a_sign_in_and_reach_only_their_own_account(served, accounts, visit):
    tab = visit("ben")
    page, entry = tab.page, tab.hear()

    def press_as_the_cookie_runs_out(keys):
        held = []

        def hold(route):
            if held:  # A second would never be let go, and the page would wait out its patience.
                route.continue_()
            else:
                held.append(route)

        page.route("**/api/session/*", hold)
        for key in keys:
            page.keyboard.press(key)
        tab.until(lambda: held, "a request")
        accounts.devices.sign_out("ben")
        held[0].continue_()
        page.unroute_all()

    press_as_the_cookie_runs_out("kw")
    expect(page.get_by_role("status").filter(has_text="Sign in again")).to_contain_text(
        "Waiting to be sent: keep, whole tracks."
    )
    expect(page.get_by_role("textbox", name="Password")).to_be_focused()
    tab.hear_silence()
    page.keyboard.type(f"{PASSWORD}\n")
    expect(tab.button("Kept")).to_be_visible()
    assert tab.hear()["id"] == entry["id"]
    assert tab.state["whole_pinned"]
    assert presses(served, "ben") == [(entry["id"], Outcome.KEPT)]

    accounts.add("cleo", PASSWORD)
    press_as_the_cookie_runs_out("sc")
    tab.enter("cleo")
    tab.hear()
    assert (presses(served, "cleo"), tab.state["concentration"]) == ([], None)
    assert len(presses(served, "ben")) == 1

    tab.open("Signed in as cleo")
    tab.button("Sign out").click()
    expect(page.get_by_text("Sign in to listen.")).to_be_visible()
    assert "cleo" not in page.content()
    assert accounts.devices.of("cleo") == []
    tab.enter("ben")
    tab.hear(after=entry)
    assert presses(served, "ben") == [(entry["id"], Outcome.KEPT), (entry["id"], Outcome.SKIPPED)]


def test_a_tab_follows_when_another_signs_in_as_someone_else(accounts, visit, open_tab):
    tab = visit("dan")
    accounts.add("eve", PASSWORD)
    accounts.devices.sign_out("dan")
    Visit(open_tab(tab.page.url).page).sign_in("eve")
    expect(tab.page.locator("#account-who")).to_have_text("Signed in as eve")


def test_a_phone_is_the_player_or_a_remote_and_can_be_signed_out_from_afar(visit):
    laptop = visit("fay", elsewhere=True)
    entry, phone = laptop.hear(), visit("fay", size=PHONE)
    player, remote = (phone.page.get_by_role("radio", name=x) for x in ("player", "remote"))
    phone.page.emulate_media(color_scheme="dark")
    expect(phone.page.get_by_text("Playing on another device")).to_be_visible()
    expect(remote).to_be_checked()
    expect(remote).to_be_in_viewport()
    phone.audit()
    phone.button("Skip").click()
    entry = laptop.hear(after=entry)

    player.check()
    assert phone.hear()["id"] == entry["id"]
    laptop.hear_silence()
    remote.check()
    phone.hear_silence()
    phone.page.reload()
    expect(phone.page.get_by_text("No device is playing")).to_be_visible()
    laptop.button("Play here").click()
    laptop.hear()
    assert phone.page.evaluate("probe.elements()") == 0

    laptop.open("Signed in as fay")
    dialog = laptop.page.get_by_role("dialog")
    expect(dialog.get_by_role("listitem")).to_have_count(2)
    laptop.audit("#account")
    dialog.get_by_role("listitem").get_by_role("button", name="Sign out").click()
    expect(dialog.get_by_role("listitem")).to_contain_text(["This device"])
    expect(dialog.get_by_role("listitem")).to_have_count(1)
    expect(phone.page.get_by_text("Sign in again")).to_be_visible()

    dialog.get_by_label("New password").fill("battery staple")
    for current, line in (("a wrong one", "alert"), (PASSWORD, "status")):
        dialog.get_by_label("Current password").fill(current)
        laptop.button("Change password").click()
        expect(dialog.get_by_role(line)).to_contain_text("password")
    phone.enter("fay", "battery staple")


def test_the_owner_adds_an_account_sets_its_password_and_removes_it(accounts, visit):
    tab = visit("olga", size=PHONE)
    tab.open("Settings")
    tab.button("Accounts…").click()
    dialog = tab.page.get_by_role("dialog", name="Household")
    dialog.get_by_label("Name").fill("gus")
    dialog.get_by_label("Password", exact=True).fill("short")
    tab.button("Add the account").click()
    expect(dialog.get_by_role("alert")).to_contain_text("8")
    dialog.get_by_label("Password", exact=True).fill(PASSWORD)
    tab.button("Add the account").click()

    tab.button("New password for gus").click()
    tab.audit("#household")
    tab.page.keyboard.type("battery staple\n")
    expect(dialog).to_contain_text("The password of gus is changed.")
    signing_in = {"name": "gus", "password": "battery staple"}
    address = urljoin(tab.page.url.replace(LAN_NAME, "127.0.0.1"), "api/sign-in")
    assert tab.page.request.post(address, data=signing_in, headers=HANG_UP).ok

    tab.button("Sign out gus").click()
    tab.until(lambda: not accounts.devices.of("gus"), "them signed out")
    tab.button("Remove gus").click()
    tab.button("Remove the account").click()
    expect(tab.button("Remove gus")).to_be_hidden()
    assert "gus" not in {member.name for member in accounts.members()}
