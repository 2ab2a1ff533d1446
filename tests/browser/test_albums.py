"""Albums without gaps, judged by recording the mixer's output. `pytest -s` prints the figures."""

from itertools import pairwise
from pathlib import Path

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import recording
from undersong import Library
from undersong.audio.synth import write

# The first track is longer than a piece, and no joint lies on a whole frame of any codec. They do
# lie on the 75ths of a second in which a cue sheet counts.
JOINTS_S = 0, 10.2, 10.84, 19
ALBUMS = {"flac": 44_100, "mp3": 44_100, "cue": 44_100, "flac-48k": 48_000}
CUE = """FILE "image.flac" WAVE
  TRACK 01 AUDIO
    INDEX 01 00:00:00
  TRACK 02 AUDIO
    INDEX 01 00:10:15
  TRACK 03 AUDIO
    INDEX 01 00:10:63
"""


@pytest.fixture(scope="module")
def shared(start_server):
    """These tests add to its library."""
    with start_server() as server:
        yield server


@pytest.fixture(scope="module")
def albums(shared, tmp_path_factory):
    """Each album's three tracks, which are one tone."""
    music = tmp_path_factory.mktemp("albums")
    for index, (name, rate) in enumerate(ALBUMS.items()):
        # A level of its own, or two albums would be copies of the same tracks.
        whole = recording.tone(JOINTS_S[-1], rate) * (1 - index / 10)
        if name == "cue":
            write(music / name / "image.flac", whole, rate)
            (music / name / "image.cue").write_text(CUE)
            continue
        for number, (first, last) in enumerate(pairwise(round(x * rate) for x in JOINTS_S)):
            write(music / name / f"{number}.{name.partition('-')[0]}", whole[:, first:last], rate)
    with Library(shared.home) as library:
        library.scan(music, jobs=1)
        tracks = sorted(library.tracks(), key=lambda x: (x.path, x.start_s))
    return {name: [x for x in tracks if Path(x.path).parent.name == name] for name in ALBUMS}


def cue_up(tab, tracks, position_s):
    """Leaves the album paused there, and the recording begun."""
    first = tab.post("queue", tracks=tracks, when="now", gapless=True)["now"]
    tab.post("session/pause")
    tab.post("session/seek", entry=first["id"], position_s=position_s)
    expect(tab.page.locator("#elapsed")).to_have_text(f"0:{int(position_s):02}")
    tab.hear_silence()
    recording.start(tab)


def decoded(path):
    with av.open(path) as file:
        return np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])


def test_the_measure_sees_a_gap_and_a_single_lost_sample():
    whole = recording.tone(2, 48_000)[0]
    gap = recording.flaws(np.insert(whole, 50_000, np.zeros(96)), 48_000)
    assert gap.gap_ms == pytest.approx(2, abs=0.05)
    assert recording.flaws(np.delete(whole, 50_000), 48_000).click_db > -40
    assert recording.flaws(whole, 48_000).click_db < -100


@pytest.mark.parametrize("album", ALBUMS)
def test_a_tone_that_is_split_into_tracks_plays_as_one(albums, own_tab, library, album):
    tracks = albums[album]
    cue_up(own_tab, [x.id for x in tracks], 9.5)
    # The second track is too short for the third to be fetched while it plays.
    own_tab.until(lambda: own_tab.page.evaluate("probe.ready()") > 9, "all three on the tape")
    own_tab.post("session/resume")
    found = recording.flaws(*recording.take(own_tab, 1.7))
    print(f"\n{album}: {found}")

    assert found.gap_ms == 0
    assert abs(found.slip_ms) < 0.01, "half a sample"
    click_db = -60
    if album == "mp3":
        # Each file was encoded alone, and is least exact at its ends. The player must add nothing.
        joined = np.concatenate([decoded(x.path) for x in tracks])[9 * 44_100 : 12 * 44_100]
        click_db = recording.flaws(joined, 44_100).click_db
        print(f"the files themselves: {click_db:.1f} dB")
    assert found.click_db < click_db + 0.5
    own_tab.until(lambda: own_tab.state["now"]["track"]["id"] == tracks[2].id, "the last track")
    (short,) = (x for x in library.listens() if x.track == tracks[1].id)
    assert (short.outcome, short.heard_s > 0.6) == ("finished", True)


def test_a_track_that_is_removed_from_an_album_is_taken_off_the_tape(albums, own_tab):
    tab, tracks = own_tab, [x.id for x in albums["flac"]]
    with tab.page.expect_response(f"**/{tracks[1]}/pieces/1"):
        cue_up(tab, tracks, 9)
    tab.page.locator("#coming-rows li").first.get_by_role("button", name="Remove").click()
    tab.until(lambda: 9 < tab.page.evaluate("probe.ready()") < 9.5, "the other two on the tape")
    tab.button("Play").click()

    found, cycle_s = recording.flaws(*recording.take(tab, 1.6)), 1 / recording.HERTZ
    left_out_s = (JOINTS_S[1] - JOINTS_S[2] + cycle_s / 2) % cycle_s - cycle_s / 2
    assert found.gap_ms == 0
    assert found.slip_ms == pytest.approx(1000 * left_out_s, abs=0.01)


def test_an_album_that_runs_on_during_a_press_counts_each_second_once(albums, own_tab, library):
    tab, tracks = own_tab, [x.id for x in albums["flac"]]
    cue_up(tab, tracks, 9.5)
    tab.until(lambda: tab.page.evaluate("probe.ready()") > 9, "all three on the tape")
    waiting = tab.delay("session/resume")
    tab.button("Play").click()
    tab.post("session/resume")
    tab.until(lambda: any(x.position_s > JOINTS_S[1] + 2.5 for x in tab.voices), "both joints")
    waiting[0].continue_()
    tab.until(lambda: tab.state["now"]["track"]["id"] == tracks[2], "the last track")
    (short,) = (x for x in library.listens() if x.track == tracks[1])
    assert short.heard_s < 2


def test_a_stream_that_is_replaced_before_it_opens_is_let_go(albums, own_tab):
    cue_up(own_tab, [x.id for x in albums["flac"]], 9)
    own_tab.page.reload()  # The new page loads the track, and at once moves to its ninth second.
    own_tab.until(lambda: own_tab.page.evaluate("probe.loaded()"), "the album load")
    assert own_tab.page.evaluate("probe.addresses()") == [False, True]


def test_a_file_that_vanishes_while_queued_is_passed_over(albums, own_tab, library):
    tab, (first, second, third) = own_tab, albums["flac-48k"]
    Path(second.path).unlink()
    cue_up(tab, [first.id, second.id, third.id], 9.9)
    tab.post("session/resume")
    tab.until(lambda: tab.state["now"]["track"]["id"] == third.id and tab.audible, "the next")
    assert {x.outcome for x in library.listens()} <= {"finished", "interrupted"}
    assert second.id not in {x.track for x in library.listens()}
