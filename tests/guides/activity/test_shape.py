from dataclasses import replace

import numpy as np
import pytest

from tests.build import listen
from tests.guides.music import library, listed, moment
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.guides.activity.guide import ActivityGuide


def spectrum(size, kind, **columns):
    """Tracks that differ in little but arousal, which rises with the row."""
    arousal = np.linspace(-0.9, 0.8, size, dtype="f")
    return library(kind, each=size, arousal=arousal, energy=(arousal + 1) / 2, **columns)[0]


@pytest.mark.parametrize("activity", ["exercising", "running"])
def test_a_workout_warms_up_peaks_and_cools_down(activity):
    tracks = spectrum(200, "pop")
    rows, choices = listed(tracks, ActivityGuide(activity, None), count=16)
    assert rows[0] < rows[1] < np.median(rows[2:-2]) > rows[-2] > rows[-1] > 100
    assert rows[2:-2].min() > 170
    openings = [choice.why[0].partition(":")[0] for choice in choices]
    assert openings[:2] + openings[-2:] == 2 * ["To warm up"] + 2 * ["To cool down"]
    assert not any(":" in choice.why[0] for choice in choices[2:-2])


def test_a_warm_up_is_never_a_lullaby():
    tracks, kinds = library("disco", "lullaby", each=20)
    assert set(kinds[listed(tracks, ActivityGuide("running", None), count=16)[0]]) == {"disco"}


def test_a_ramp_ranks_no_lullaby_above_a_dance():
    tracks, guide = spectrum(200, "pop"), ActivityGuide("running", None)
    guide.fit(History.of([]), tracks)
    score = guide.score(tracks, moment(done=20, done_s=4000, left=1, left_s=60))
    assert score[:10].max() < score[-10:].min()


def test_a_very_short_workout_is_all_peak():
    assert listed(spectrum(200, "pop"), ActivityGuide("exercising", None), count=3)[0].min() > 180


def test_a_workout_with_no_end_warms_up_and_never_cools_down():
    tracks, guide = spectrum(200, "pop"), ActivityGuide("exercising", None)
    guide.fit(History.of([]), tracks)
    start, soon, late = (guide.score(tracks, moment(done_s=s)).argmax() for s in (0, 600, 90_000))
    assert start + 20 < soon == late


@pytest.mark.parametrize("size", [30, 3000])
def test_sleep_winds_down_through_the_calmest_tracks(size):
    tracks = spectrum(size, "piano")
    rows, _ = listed(tracks, ActivityGuide("sleeping", None))
    assert rows.max() <= max(12, size // 10)
    assert np.corrcoef(rows, range(10))[0, 1] < -0.7


def test_sleep_still_winds_down_while_last_nights_tracks_rest():
    tracks = spectrum(100, "piano")
    first, _ = listed(tracks, ActivityGuide("sleeping", None))
    yesterday = [listen(row, Outcome.LISTED, days_ago=1) for row in first]
    second, _ = listed(tracks, ActivityGuide("sleeping", None), listens=yesterday)
    assert len(set(first) & set(second)) <= 2
    assert np.corrcoef(second, range(10))[0, 1] < -0.7


def test_sleep_on_a_timer_keeps_the_calmest_for_last_although_calm_tracks_are_short():
    tracks = spectrum(60, "piano", duration_s=np.repeat(np.float32([120, 300]), [20, 40]))
    rows, _ = listed(tracks, ActivityGuide("sleeping", None, timed=True), minutes=30)
    assert len(rows) == 15
    assert rows[-3:].max() < 5
    assert np.corrcoef(rows, range(15))[0, 1] < -0.9


def test_late_in_a_sleep_list_the_best_that_is_left_still_stands_clear_of_a_loud_passage():
    tracks = spectrum(40, "piano", surge_lu=np.float32(2 + 9 * (np.arange(40) == 12)))
    guide = ActivityGuide("sleeping", None)
    guide.fit(History.of([]), tracks)
    score = guide.score(tracks, replace(moment(done=12, left=1), recent=tuple(tracks.ids[:12])))
    assert score[13:].max() > 0 > score[12] + 2
