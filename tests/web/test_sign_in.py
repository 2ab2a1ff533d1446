# ruff: noqa: F811

import pytest
from starlette.requests import HTTPConnection

from tests.web.household import PASSWORD, cheap_hashes, household, serving  # noqa: F401
from undersong import UndersongError
from undersong.app.accounts import Accounts
from undersong.web.address import link_token
from undersong.web.site import Site


def attempt(browser, name, password="a wrong one", **more):
    return browser.post("/api/sign-in", json={"name": name, "password": password, **more})


def status(browser):
    return browser.get("/api/me").status_code


def test_signing_in_and_out(household):
    browser = household.afar()
    assert browser.get("/api/me").json()["sign_in"] is True
    answer = attempt(browser, " Ana ", PASSWORD, remember=False)
    me = {"account": "ana", "profile": "ana", "owner": False, "local": False, "sign_in": True}
    assert answer.json() == browser.get("/api/me").json() == me
    assert "Max-Age" not in answer.headers.get_list("set-cookie")[0]
    (cookie,) = browser.cookies.values()
    kept = b"".join(x.read_bytes() for x in household.library.home.path.glob("accounts.*"))
    assert not [x for x in (cookie, PASSWORD) if x.encode() in kept]
    copy = household.stranger(Cookie=f"undersong-{household.address.port}-device={cookie}")
    assert status(copy) == 200
    assert browser.post("/api/sign-out").json() == {"signed_out": 1}
    assert (status(browser), status(copy)) == (401, 401)


def test_over_plain_http_the_internet_is_never_asked_for_a_password(household, home):
    distant = {"X-Forwarded-For": "130.1.3.3"}
    browser = household.stranger(**distant)
    for answer in browser.get("/"), attempt(browser, "ana", PASSWORD):
        assert (answer.status_code, "only over https" in answer.text) == (403, True)
    with serving(home, ["olga"], "https://music.test") as secure:
        assert attempt(secure.stranger(**distant), "olga", PASSWORD).status_code == 200


def test_guessing_is_limited_alike_for_any_name_and_spares_a_known_browser(household):
    household.accounts.add("cleo", PASSWORD)
    phone = household.signed_in("cleo", household.afar())
    phone.post("/api/sign-out")
    told = {}
    for name in "cleo", "nobody":
        guessers = [household.afar() for _ in range(4)]
        answers = [attempt(guesser, name) for guesser in guessers for _ in range(11)]
        told[name] = [(x.status_code, x.json().keys()) for x in answers], answers[0].text
        assert [x.status_code for x in answers] == ([401] * 10 + [429]) * 3 + [429] * 11
        assert int(answers[-1].headers["retry-after"]) > 0
    assert told["cleo"] == told["nobody"]
    assert attempt(household.afar(), "cleo", PASSWORD).status_code == 429
    assert attempt(phone, "cleo", PASSWORD).status_code == 200


@pytest.mark.parametrize(
    "revoke",
    [
        lambda accounts, name: accounts.devices.sign_out(name),
        lambda accounts, name: accounts.set_password(name, "another one"),
        Accounts.remove,
    ],
    ids=["sign-out", "password", "remove"],
)
def test_revoking_from_outside_the_server_ends_a_stream(household, revoke):
    name = household.accounts.add(f"guest{id(revoke)}", PASSWORD).name
    browser = household.signed_in(name)
    with browser.stream("GET", "/api/events") as stream, Accounts(household.library.home) as other:
        lines = stream.iter_lines()
        assert next(lines).startswith("data:")
        revoke(other, name)
        assert not any(line.startswith(": ping") for line in lines)
    assert status(browser) == 401


def test_a_new_password_needs_the_old_and_ends_the_other_devices(household):
    olga = household.signed_in("olga")
    olga.post("/api/accounts", json={"name": "dan", "password": PASSWORD}).raise_for_status()
    here, lost = household.signed_in("dan"), household.signed_in("dan")
    change = {"current": "a wrong one", "new": "a newer one"}
    assert here.post("/api/password", json=change).status_code == 409
    assert here.post("/api/password", json=change | {"current": PASSWORD}).json()["signed_out"] == 1
    assert (status(here), status(lost)) == (200, 401)
    assert [x["current"] for x in here.get("/api/devices").json()] == [True]
    own = {"name": "olga", "password": "taken over"}
    assert olga.post("/api/accounts/password", json=own).status_code == 409


def test_the_token_and_sensing_work_only_at_this_computer(household):
    program = household.program()
    assert program.get("/api/me", params={"profile": "ana"}).json()["profile"] == "ana"
    assert "set-cookie" not in program.get("/").headers
    assert program.post("/api/ticket").status_code == 409
    for proxied in {"X-Forwarded-For": "127.0.0.1"}, {"Host": "music.test"}:
        assert program.get("/api/me", headers=proxied).status_code == 401
    olga = household.signed_in("olga", household.afar())
    assert olga.post("/api/sensing/on", json={}).status_code == 403


def test_a_second_account_ends_the_link_and_its_cookie_tickets_and_streams(home):
    with serving(home, ["olga"]) as alone:
        browser, link = alone.stranger(), link_token(alone.address)
        assert alone.address.token not in browser.get("/", params={"token": link}).text
        assert list(browser.cookies.values()) == [link]
        ticket = browser.post("/api/ticket").json()
        with browser.stream("GET", "/api/events") as stream:
            alone.accounts.add("ana", PASSWORD)
            assert not any(line.startswith(": ping") for line in stream.iter_lines())
        assert status(browser) == status(alone.stranger(Authorization=f"Bearer {link}")) == 401
        for key in ticket, {"token": link}, {"token": alone.address.token}:
            assert browser.get("/api/me", params=key).status_code == 401
        assert alone.signed_in("ana", browser).get("/api/me").json()["owner"] is False
        assert status(alone.program()) == 200


def arrival(site, peer, host, path="/", forwarded=None):
    headers = [(b"host", host.encode())]
    headers += [(b"x-forwarded-for", forwarded.encode())] if forwarded else []
    scope = {"type": "http", "client": (peer, 1), "path": path, "headers": headers}
    return site.arrival(HTTPConnection(scope))


def test_on_a_lan_it_answers_to_addresses_and_believes_no_header():
    lan = Site.parse("::", None)
    for host in "192.168.1.5:8437", "[fd00::5]:8437", "localhost":
        came = arrival(lan, "::ffff:192.168.1.9", host, forwarded="127.0.0.1")
        assert (came.address, came.local, came.origin) == ("192.168.1.9", False, f"http://{host}")
    assert not arrival(lan, "192.168.1.9", "127.0.0.1").local
    assert arrival(lan, "192.168.1.9", "192.168.1.5.example") is None
    assert arrival(Site(), "127.0.0.1", "localhost", forwarded="192.168.1.9") is None


def test_only_a_proxy_is_believed_and_it_may_keep_or_strip_the_path():
    site = Site.parse("0.0.0.0", "https://Music.test:443/my/music/", ["10.0.0.0/24"])
    for path in "/my/music/api/me", "/api/me":
        came = arrival(site, "10.0.0.2", "music.test", path, "192.0.2.1, 192.0.2.2, 10.0.0.3")
        assert (came.address, came.origin) == ("192.0.2.2", "https://music.test")
        assert (came.prefix, came.path) == ("/my/music", "/api/me")
    direct = arrival(site, "10.0.1.2", "10.0.0.1:8437", forwarded="192.0.2.1")
    assert (direct.address, direct.secure, direct.prefix) == ("10.0.1.2", False, "")


@pytest.mark.parametrize(
    "url",
    [
        "",
        "x.test",
        "ftp://x",
        "http://a:pw@x",
        "http://x/api",
        "http://x/a;b",
        "http://x:y",
        "http://x/..",
    ],
)
def test_a_wrong_public_url_is_one_sentence(url):
    with pytest.raises(UndersongError, match=r"^That is no public URL"):
        Site.parse(None, url)
