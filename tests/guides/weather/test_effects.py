import numpy as np
import pytest

from tests.guides.weather.logs import climate, happened, log, passing, tenfold, wet
from undersong.guides.weather import effects, verdict
from undersong.guides.weather.contrast import Blocks
from undersong.guides.weather.events import EVENTS
from undersong.guides.weather.paper import preference_index

WEATHER = climate(420)
WET = wet(WEATHER)


def wet_over_dry(plays):
    """Each song's fitted ratio between an average wet day and an average dry one."""
    days = happened(plays, WEATHER)
    fitted, rain = effects.fit(plays, days), days[:, EVENTS.index("rain")] == 1
    lifts = [fitted.log_lift(fitted.unusual(days[x].mean(axis=0))) for x in (rain, ~rain)]
    return np.exp(lifts[0] - lifts[1])


def judge(plays, weather=WEATHER):
    return verdict.judge({"songs": plays}, happened(plays, weather))


def test_a_real_effect_is_kept_and_the_other_songs_get_none():
    ratio = wet_over_dry(log(WEATHER, tenfold(WET, 10), tenfold(~WET, 10), passing(420, 200)))
    assert np.median(ratio[:10]) == pytest.approx(10, rel=0.3)
    assert np.median(ratio[10:20]) == pytest.approx(0.1, rel=0.3)
    assert np.quantile(np.abs(np.log(ratio[20:])), 0.95) < 0.1


def test_with_no_effect_everything_shrinks_to_nothing():
    assert np.abs(np.log(wet_over_dry(log(WEATHER, passing(420, 200))))).max() < 0.1


def test_a_song_that_never_played_takes_after_its_artist():
    artist = np.r_[np.arange(20) // 5, 4 + np.arange(100), 0, 50]
    plays = log(
        WEATHER, tenfold(WET, 20, 0.3), passing(420, 100), np.zeros((420, 2)), artist=artist
    )
    kin, stranger = wet_over_dry(plays)[-2:]
    assert kin > 3
    assert stranger < 1.3


def test_the_variance_is_that_of_every_turn_of_the_weather():
    for count in 27, 28:
        plays = log(climate(count), passing(count, 40) + 0.2)
        blocks, table = Blocks(happened(plays, climate(count))), plays.table(np.arange(40))
        turned = blocks.excess(table, np.arange(count)[:, None])
        assert blocks.variance(table) == pytest.approx(turned.var(axis=0), abs=1e-3)


def test_the_verdict_names_the_planted_songs_with_intervals_that_hold_the_truth():
    found = judge(log(WEATHER, tenfold(WET, 20), passing(420, 60)))
    rain = [tie for tie in found.ties["songs"] if tie.event == "rain"]
    assert found.p <= verdict.LEVEL
    assert {tie.subject for tie in rain} >= set(range(20))
    # One name in a hundred may be there by luck.
    assert len(rain) <= 21
    assert sum(tie.low < 10 < tie.high for tie in rain) >= 17


def test_many_slight_effects_are_found_though_no_song_shows_one():
    slight = np.where(WET[:, None] == (np.arange(80) % 2), 0.22, 0.17)
    assert judge(log(WEATHER, slight)).p <= verdict.LEVEL


@pytest.mark.parametrize("confound", ["passing favourites", "seasons", "listening more"])
def test_the_verdict_is_not_fooled_by(confound):
    for seed in range(3):
        weather = climate(420, seed)
        summer = np.sin(np.pi * (weather.days[:, None] - 18 - np.arange(60)) / 365.25) ** 2
        chances = {
            "passing favourites": passing(420, 60, seed),
            "seasons": 0.02 + 0.8 * summer**2,
            "listening more": np.tile(np.where(wet(weather), 0.3, 0.15)[:, None], 60),
        }
        found = judge(log(weather, chances[confound], seed=seed), weather)
        assert found.p > verdict.LEVEL
        assert found.ties == {"songs": []}


def test_the_preference_index_is_the_ratio_of_two_shares_of_days():
    table = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 0], [0, 1, 0], [0, 1, 1]], np.float32)
    index = preference_index(table, np.array([1, 1, 0, 0, np.nan]))
    assert index.tolist() == [2, 0.5, np.inf]


def test_a_plain_no_needs_few_trials_and_a_yes_gets_them_all():
    no, yes = (judge(log(WEATHER, passing(420, 60), tenfold(WET, x))) for x in (0, 20))
    assert no.p > 0.2
    assert no.p == round(50 * no.p) / 50
    assert yes.p == 1 / 500
