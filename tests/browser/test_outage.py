"""A lost connection, a server that starts again, and the way from the demo to one's own music."""

import shutil
import signal

from playwright.sync_api import expect

from tests.browser.tab import HANG_UP
from tests.build import tone
from undersong import Library
from undersong.domain.listen import Outcome


def cut_off(tab, fail=lambda route: route.abort()):
    """Requests fail from now on, and the page finds that out with its next report."""
    tab.page.route("**/api/**", fail)
    expect(tab.page.get_by_text("reconnect by itself")).to_be_visible()


def mend(tab):
    tab.page.unroute("**/api/**")
    expect(tab.page.get_by_text("reconnect by itself")).to_be_hidden()


def presses(library):
    return [(x.entry, x.outcome) for x in library.listens()]


def test_presses_wait_for_the_connection_and_arrive_in_order(own_tab, library):
    tab, page = own_tab, own_tab.page
    entry = tab.hear()
    cut_off(tab)
    assert tab.audible
    for key in ("k", "Space"):
        page.keyboard.press(key)
    tab.hear_silence()
    for key in ("Space", "s"):
        page.keyboard.press(key)
    expect(page.get_by_text("Waiting to be sent: keep, pause, play, skip.")).to_be_visible()
    tab.until(lambda: tab.audible, "it play on")
    assert presses(library) == []

    mend(tab)
    tab.hear(after=entry)
    assert presses(library) == [(entry["id"], Outcome.KEPT), (entry["id"], Outcome.SKIPPED)]


def test_skips_move_on_behind_a_proxy_that_has_no_server(own_tab, library):
    tab, page = own_tab, own_tab.page
    tab.until(lambda: len(tab.state["coming"]) > 1, "two tracks be planned")
    first, (second, third, *_) = tab.hear(), tab.state["coming"]
    tab.until(lambda: page.evaluate("probe.loaded()") == 2, "the next track load")
    cut_off(tab, lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    page.keyboard.press("s")
    expect(tab.title).to_have_text(second["track"]["title"])
    tab.until(lambda: [second["track"]["id"] in x.url for x in tab.voices] == [True], "the next")
    tab.until(lambda: tab.audible and tab.voices[0].position_s > second["start_s"] + 0.3, "sound")
    page.keyboard.press("s")
    expect(page.get_by_text("Waiting to be sent: skip × 2.")).to_be_visible()  # noqa: RUF001

    mend(tab)
    assert tab.hear()["id"] == third["id"], "the session does not plan over what the page shows"
    assert presses(library) == [(first["id"], Outcome.SKIPPED), (second["id"], Outcome.SKIPPED)]


def test_a_press_whose_answer_is_lost_acts_once(own_tab):
    tab, page = own_tab, own_tab.page

    def lose_answer(route):
        route.fetch(headers=route.request.headers | HANG_UP)
        route.abort()

    page.route("**/api/queue*", lose_answer, times=1)
    page.locator("#now-more button").click()
    with page.expect_response(lambda answer: answer.status == 303):
        page.get_by_role("menuitem", name="Play later").click()
    assert sum(entry["queued"] for entry in tab.state["coming"]) == 1


def test_a_press_outlives_its_tab(own_tab, link, library, open_tab):
    entry = own_tab.hear()
    cut_off(own_tab)
    own_tab.page.keyboard.press("s")
    own_tab.page.goto("about:blank")
    open_tab(link).hear(after=entry)
    assert presses(library) == [(entry["id"], Outcome.SKIPPED)]


def test_a_skip_of_a_track_that_was_muted_all_along_outlives_its_tab(
    own_tab, link, library, open_tab
):
    tab, first = own_tab, own_tab.hear()
    for key in "ms":
        tab.page.keyboard.press(key)
    tab.until(lambda: (x := tab.state)["sounding"] and x["now"]["id"] != first["id"], "the next")
    entry = tab.state["now"]
    cut_off(tab)
    tab.page.keyboard.press("s")
    tab.page.goto("about:blank")
    open_tab(link).until(lambda: (entry["id"], Outcome.SKIPPED) in presses(library), "the skip")


def test_the_music_and_the_presses_outlast_the_server(server, open_tab, serve, home):
    tab = open_tab(server.link)
    page, entry = tab.page, tab.hear()
    with Library(home) as library:
        queued = next(x.id for x in library.tracks() if x.id != entry["track"]["id"])
    tab.post("queue", tracks=[queued])
    expect(tab.button("Clear your queue")).to_be_visible()
    server.stop()
    expect(page.get_by_text("reconnect by itself")).to_be_visible()
    page.keyboard.press("k")
    assert tab.audible

    server = serve("play")
    expect(page.get_by_text("reconnect by itself")).to_be_hidden()
    assert tab.hear()["id"] == entry["id"]
    assert (tab.state["now"]["kept"], tab.state["coming"][0]["track"]["id"]) == (True, queued)

    # Started for other music, it takes nothing over, but the skip still counts, as one in focus.
    server.stop(signal.SIGKILL)
    expect(page.get_by_text("reconnect by itself")).to_be_visible()
    for key in "ps":
        page.keyboard.press(key)
    serve("play", "--activity", "dinner")
    expect(page.get_by_text("one press was lost: previous")).to_be_visible()
    tab.hear(after=entry)
    with Library(home) as library:
        assert presses(library) == [(entry["id"], Outcome.KEPT), (entry["id"], Outcome.SKIPPED)]
        assert library.listens()[-1].situation.focus


def test_the_first_run_leads_from_the_demo_to_music_of_ones_own(
    serve, open_tab, scanned_home, demo_music, tmp_path
):
    # The demo is made and analysed already, which is most of a first run's time.
    home, analysed = scanned_home, scanned_home.rename(tmp_path / "analysed")
    shutil.copytree(demo_music, shutil.copytree(analysed, home / "demo") / "music")
    mine = tone(tmp_path / "mine" / "song.flac", 1, title="My own").parent
    tab = open_tab(serve("play", "--port", 0).link)
    tab.hear()
    tab.button("Choose your music…").click()
    for folder in (tmp_path / "nowhere", mine):
        tab.page.get_by_label("Path", exact=True).fill(str(folder))
        tab.button("Play this folder").click()
        if folder != mine:
            expect(tab.page.get_by_role("dialog")).to_contain_text("does not exist")

    expect(tab.title).to_have_text("My own")
    tab.hear()
    expect(tab.button("Choose your music…")).to_be_hidden()
    with Library(home) as library:
        assert ([x.title for x in library.tracks()], library.listens()) == (["My own"], [])
