import numpy as np

from tests.build import catalog, cloud
from tests.guides.music import library, listed
from undersong.guides.activity.guide import ActivityGuide
from undersong.guides.cadence import CadenceGuide


def at_tempi(*bpm, **columns):
    return catalog(cloud(len(bpm)), bpm=np.float32(bpm), **columns)


def test_the_tempo_its_half_and_its_double_come_first_and_then_the_nearest():
    tracks = at_tempi(np.nan, 133, 107, 50, 100, 200, 25)
    rows, choices = listed(tracks, CadenceGuide(100), count=7)
    assert set(rows[:3]) == {3, 4, 5}
    assert rows[3] == 2
    why = {int(choice.track): choice.why[0] for choice in choices}
    assert why[3] == "50 beats a minute: two steps to a beat."
    assert why[5] == "200 beats a minute: two beats to a step."
    assert why[2] == "107 beats a minute, which is 7% too fast for your steps."
    assert "50% too slow" in why[6]
    assert why[0].startswith("No beat was found")
    assert choices[0].requests[0].notice.startswith("Only 3 tracks here match 100 steps")


def test_a_faint_beat_is_second_best_and_admitted():
    tracks = at_tempi(160, 160, danceability=np.float32([0.1, 0.7]))
    rows, choices = listed(tracks, CadenceGuide(160), count=2)
    assert rows.tolist() == [1, 0]
    assert choices[1].why[0].endswith("the beat is faint.")
    assert not choices[0].requests


def test_with_running_a_track_must_be_both_lively_and_in_step():
    tracks, kinds = library("disco", "piano", each=30, bpm=np.tile(np.float32([170, 150, 85]), 20))
    rows, _ = listed(tracks, ActivityGuide("running", None), CadenceGuide(170), count=16)
    assert set(kinds[rows]) == {"disco"}
    assert set(tracks.bpm[rows]) == {85, 170}


def test_a_runner_gets_a_near_tempo_before_a_lullaby_in_step_and_is_told():
    bpm = np.repeat(np.float32([174, 179, 170]), [4, 26, 30])
    tracks, _ = library("disco", "lullaby", each=30, bpm=bpm)
    rows, choices = listed(tracks, ActivityGuide("running", None), CadenceGuide(170))
    assert sorted(tracks.bpm[rows]) == 4 * [174] + 6 * [179]
    told = ["Too few tracks at 170 steps" in str(choice.requests) for choice in choices]
    assert told == (tracks.bpm[rows] == 179).tolist()
