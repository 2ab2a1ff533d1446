"""The player in real Chromium, against a real server."""

import pytest
from playwright.sync_api import expect

from undersong import Library
from undersong.audio.synth import Piece, render, write
from undersong.domain.listen import Outcome
from undersong.domain.tags import Tags


def listens(home):
    with Library(home) as library:
        return library.listens()


def skip_to_abridged(tab, entry):
    while not entry["abridged"]:
        tab.button("Skip").click()
        entry = tab.hear(after=entry)
    return entry


@pytest.fixture(scope="module")
def sound():
    rendering = render(Piece(bpm=120, form="VCV"))
    return rendering.samples, rendering.rate


def test_a_focus_session_is_in_the_journal(own_tab, library):
    tab = own_tab
    tab.hear(past_s=1)
    expect(tab.page.locator("#elapsed")).not_to_have_text("0:00")
    expect(tab.page.locator("#playable")).to_have_text("12 tracks ready")

    abridged = skip_to_abridged(tab, tab.hear())
    track = abridged["track"]
    cut_s = max(track["choruses"][0][1], abridged["start_s"] + 30)
    assert abridged["end_s"] == pytest.approx(cut_s, abs=0.02)  # Each is rounded to 0.01 s.
    expect(tab.title).to_have_text(track["title"])
    expect(tab.page.locator("#choruses > *")).to_have_count(len(track["choruses"]))
    expect(tab.page.locator("#ending")).to_contain_text("after the chorus")
    tab.seek(abridged["end_s"] - 1)
    following = tab.hear(after=abridged)
    left_at_s = tab.page.evaluate("probe.overlaps.at(-1)")
    assert abridged["end_s"] <= left_at_s < track["duration_s"] - 5, "it faded out at the chorus"

    kept = skip_to_abridged(tab, following)
    tab.button("Keep listening").click()
    expect(tab.button("Kept")).to_be_visible()
    tab.seek(kept["end_s"] - 0.5)
    assert tab.hear(past_s=kept["end_s"] + 0.5)["id"] == kept["id"]
    tab.button("Skip").click()
    tab.hear(after=kept)

    journal = {(listen.track, listen.outcome): listen for listen in library.listens()}
    finished = journal[track["id"], Outcome.FINISHED]
    assert finished.abridged
    assert 0 < finished.heard_s < abridged["end_s"] - 1, "what was sought over was not heard"
    assert journal[kept["track"]["id"], Outcome.KEPT].heard_s > 0
    assert journal[kept["track"]["id"], Outcome.SKIPPED].kept


def press_at_the_very_end(tab, entry, button, *, until):
    """The press reaches the server only once `until` holds of the voices, which are returned."""
    waiting = tab.delay("session/keep", "session/remove")
    tab.post("session/pause")
    tab.post("session/seek", entry=entry["id"], position_s=entry["end_s"] - 1.5)
    tab.hear_silence()
    button.click()
    tab.post("session/resume")
    tab.until(lambda: tab.voices, "the track go on")
    tab.until(lambda: waiting and until(tab.voices), "the track pass its end")
    voices = tab.voices
    waiting[0].continue_()
    return voices


def test_a_keep_just_before_the_cut_lets_the_track_play_on(own_tab):
    tab = own_tab
    kept = skip_to_abridged(tab, tab.hear())
    cut_s, keep = kept["end_s"], tab.button("Keep listening")
    (voice,) = press_at_the_very_end(
        tab, kept, keep, until=lambda now: any(x.position_s > cut_s + 0.5 for x in now)
    )
    assert kept["track"]["id"] in voice.url
    assert tab.hear(past_s=cut_s + 1.5)["id"] == kept["id"]


@pytest.mark.parametrize("name", ["Keep listening", "Remove"])
def test_a_press_at_the_very_end_starts_nothing_of_the_old_plan(own_tab, library, name):
    tab = own_tab
    tab.post("session/whole", on=True)
    entry = tab.hear()
    track = entry["track"]["id"]
    tab.post("queue", tracks=[next(x.id for x in library.tracks() if x.id != track)])
    button = tab.page.get_by_role("button", name=name).first
    assert not press_at_the_very_end(
        tab, entry, button, until=lambda now: not any(track in x.url for x in now)
    )
    tab.hear(after=entry)


def test_the_music_goes_on_while_a_press_is_never_answered(own_tab):
    tab = own_tab
    entry = tab.hear()
    track, keep = entry["track"]["id"], tab.button("Keep listening")
    tab.until(lambda: tab.state["coming"], "a plan")
    # With the request's own time limit out of the way, only the deck can end the wait.
    tab.page.evaluate("() => { AbortSignal.timeout = () => new AbortController().signal; }")
    press_at_the_very_end(tab, entry, keep, until=lambda now: any(track not in x.url for x in now))
    tab.hear(after=entry)


def test_a_reload_and_a_second_tab_never_double_the_sound(own_tab, open_tab):
    tab = own_tab
    entry = tab.hear()
    tab.seek(10)
    tab.page.reload()
    tab.until(lambda: tab.voices, "the reloaded tab play")
    assert tab.voices[0].position_s > 9
    assert tab.hear()["id"] == entry["id"]

    second = open_tab(tab.page.url)
    expect(second.page.get_by_text("Playing in another tab")).to_be_visible()
    second.button("Skip").click()
    entry = tab.hear(after=entry)
    assert second.page.evaluate("probe.elements()") == 0

    second.button("Play here").click()
    assert second.hear()["id"] == entry["id"]
    tab.hear_silence()

    second.page.close()
    expect(tab.page.get_by_text("No tab is playing")).to_be_visible()
    tab.button("Skip").click()
    tab.until(lambda: tab.state["now"]["id"] != entry["id"], "the skip")
    assert tab.state["output"] is None
    assert not tab.voices


def test_refused_autoplay_offers_one_button_and_journals_nothing(server, serve, open_tab, home):
    tab = open_tab(server.link, autoplay=False)
    expect(tab.page.get_by_text("Press Play")).to_be_visible()
    expect(tab.page.get_by_role("main").get_by_role("button", name="Play")).to_have_count(1)
    tab.page.close()
    # Stopping journals a track that has sounded.
    server.stop()
    assert listens(home) == []

    tab = open_tab(serve("play").link, autoplay=False)
    tab.button("Play").click()
    tab.hear()
    expect(tab.page.get_by_text("Press Play")).to_be_hidden()


def test_a_format_that_chromium_lacks_plays_and_its_markup_stays_text(
    serve, open_tab, tmp_path, sound
):
    name, tags = "<img src=x onerror=alert(1)>", Tags(artist="<b>Bold</b> &amp;", album="</p><hr>")
    write(tmp_path / "music" / f"{name}.wv", *sound, tags=tags)
    tab = open_tab(serve("play", tmp_path / "music", "--port", 0).link)
    entry = tab.hear()
    assert tab.voices[0].url.endswith("transcode=true")
    expect(tab.title).to_have_text(name)
    expect(tab.page.locator("#artist")).to_have_text(tags.artist)
    expect(tab.page.locator("#album")).to_have_text(tags.album)

    tab.button("Pause").click()
    tab.hear_silence()
    tab.seek(15)
    tab.button("Play").click()
    tab.until(lambda: tab.voices, "it resume")
    assert tab.voices[0].position_s > 14
    assert tab.hear(past_s=15)["id"] == entry["id"]


def test_the_keyboard_alone_works_the_player(own_tab):
    tab = own_tab
    page, press = tab.page, tab.page.keyboard.press
    entry = tab.hear()

    press("Space")
    tab.hear_silence()
    position_s = tab.state["position_s"]
    press("ArrowRight")
    tab.until(lambda: tab.state["position_s"] > position_s + 4, "the seek")
    press("k")
    expect(tab.button("Kept")).to_be_visible()
    press("w")
    expect(page.get_by_role("switch", name="Play whole tracks")).to_be_checked()
    press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Keep listening")
    press("Escape")

    def tab_to(control):
        for _ in range(40):
            press("Tab")
            if control.evaluate("control => control.matches(':focus-visible')"):
                return
        pytest.fail(f"Tab never reaches {control}.")

    tab_to(tab.button("Skip"))
    press("Space")
    tab.hear(after=entry)
    tab_to(page.get_by_role("radio", name="Unknown"))
    press("ArrowRight")
    tab.until(lambda: tab.state["concentration"] == "low", "the switch move")

    press("-")
    press("m")
    tab.until(lambda: tab.voices and not tab.audible, "it play muted")
    page.reload()
    expect(page.get_by_role("slider", name="Volume")).to_have_value("75")


def test_the_command_line_and_media_keys_reach_the_tab(own_tab, library, run):
    tab, whose = own_tab, ("--home", library.home.path, "--profile", library.profile)
    first = tab.hear()
    assert run("skip", *whose).returncode == 0
    second = tab.hear(after=first)
    expect(tab.title).to_have_text(second["track"]["title"])
    assert tab.page.evaluate("navigator.mediaSession.metadata.title") == second["track"]["title"]

    assert run("pause", *whose).returncode == 0
    tab.hear_silence()
    expect(tab.button("Play")).to_be_visible()

    tab.page.evaluate("probe.mediaKeys.play({})")
    tab.hear()
    tab.page.evaluate("probe.mediaKeys.nexttrack({})")
    tab.hear(after=second)


def test_skipping_all_day_uses_the_same_few_elements(own_tab):
    tab = own_tab
    entry = tab.hear()
    for _ in range(8):
        tab.button("Skip").click()
        entry = tab.hear(after=entry)
    # One playing, one fading, one preloading, and one whose preloading is being replaced.
    assert tab.page.evaluate("probe.elements()") <= 4

    tab.page.keyboard.press("Space")
    tab.hear_silence()
    assert tab.state["now"]["id"] == entry["id"], "Space after a click pauses, and does not skip"


def test_a_track_that_cannot_be_fetched_is_passed_over(own_tab, library):
    tab = own_tab
    first = tab.hear()
    tab.page.route(f"**/{first['track']['id']}/audio*", lambda route: route.fulfill(status=404))
    tab.page.reload()

    tab.hear(after=first)
    assert [listen.outcome for listen in library.listens()] == [Outcome.INTERRUPTED]


def test_without_the_cookie_the_page_says_which_link_to_open(shared, open_tab):
    url, token = shared.link.split("?token=")
    stranger = open_tab(url)
    expect(stranger.page.get_by_text("open the link")).to_be_visible()
    expect(stranger.page.get_by_role("button")).to_have_count(0)

    assert token not in open_tab(shared.link).page.url
    expect(stranger.page.get_by_text("open the link")).to_be_hidden()
    expect(stranger.button("Skip")).to_be_enabled()
