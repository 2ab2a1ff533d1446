"""Cases that turn on the clock, or on faults that a null output never has."""

from dataclasses import replace

import pytest

from undersong.app.mpd.hearing import hear
from undersong.app.mpd.view import Cut, Shown, Slot, View
from undersong.connect.mpd.songs import Song
from undersong.domain.situation import Situation
from undersong.domain.track import Status, Track
from undersong.mix import events as e
from undersong.mix.entry import Entry
from undersong.mix.state import State

TRACK = Track(path="/a.flac", status=Status.PLAYABLE, duration_s=110, audible=(2, 102))
NOW, NEXT = (Entry(id=name, track_id=name, track=TRACK) for name in ("now", "next"))
STATE = State(
    name="", situation=Situation(), now=NOW, coming=(NEXT,), output="mpd", sounding=True, heard_s=5
)
SLOTS = {
    place: Slot(entry.id, Cut.of(entry, Song(f"{entry.id}.flac"), whole=True))
    for place, entry in enumerate([NOW, NEXT], 1)
}


def heard(elapsed_s, change, **modes):
    """The events of one second, which began so far into a track of 100."""
    before = Shown(queue=(1, 2), current=1, next=2, elapsed_s=elapsed_s, **modes)
    view = View(client="mpd", shown=before, slots=SLOTS, now="now")
    return hear(view, replace(before, at_s=1, **{"elapsed_s": 0} | change), STATE)[1]


@pytest.mark.parametrize(
    ("elapsed_s", "change", "modes", "verdict"),
    [
        (99.5, {"current": 2}, {}, [e.Ended]),
        (96, {"current": 2}, {}, [e.Skipped]),
        (96, {"current": 2}, {"crossfade_s": 4}, [e.Ended]),
        (50, {"current": None, "stopped": True}, {}, [e.Skipped]),
        (50, {"current": None, "stopped": True, "queue": (3, 4)}, {}, [e.Paused]),
        (99.5, {"stopped": True}, {}, [e.Paused]),
        (99.5, {}, {"single": True, "repeat": True}, []),
        (50, {"current": 2, "error": "Failed to decode /music/now.flac"}, {}, []),
        (50, {"paused": True, "error": "Failed to open audio output"}, {}, [e.Paused]),
    ],
)
def test_why_a_track_stopped_follows_from_where_it_was(elapsed_s, change, modes, verdict):
    assert list(map(type, heard(elapsed_s, change, **modes))) == [e.Progressed, *verdict]


def test_a_song_that_is_still_being_opened_is_not_heard_and_cannot_be_skipped():
    assert heard(0, {}, opening=True) == []
    assert heard(0, {"current": 2, "opening": False}, opening=True) == [e.Failed("mpd", "now")]


def test_a_seek_moves_the_position_and_adds_nothing_to_what_was_heard():
    assert heard(10, {"elapsed_s": 70}) == [e.Progressed("mpd", "now", 72, 6)]


def test_a_track_that_ended_while_mpd_was_out_of_reach_was_not_skipped():
    view = View(client="mpd", slots=SLOTS, now="now")
    assert hear(view, Shown(queue=(1, 2), current=2), STATE)[1] == [e.Ended("mpd", "now", 5)]


@pytest.mark.parametrize(
    ("facts", "span"),
    [({}, (302, 402)), ({"cut_s": 40}, (302, 340)), ({"album_gain_db": 0}, (300, 410))],
)
def test_a_cue_track_is_cut_in_the_time_of_its_image(facts, span):
    cut = Cut.of(replace(NOW, **facts), Song("image.flac", 300, 410), whole=False)
    assert (cut.start_s, cut.end_s, cut.length_s) == (*span, span[1] - span[0])
