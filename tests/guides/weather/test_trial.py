import numpy as np
import pytest

from tests.guides.weather.logs import climate, log, passing, tenfold, wet
from undersong.domain.errors import UndersongError
from undersong.domain.weather import Variable, Weather
from undersong.guides.weather import days, trial
from undersong.guides.weather.paper import often_played
from undersong.guides.weather.plays import Plays
from undersong.guides.weather.split import Split, best

WEATHER = climate(140)


def means(tried):
    return {model: hits.mean() for model, hits in tried.hits().items()}


def ours(plays, **skies):
    split = Split.of(plays, WEATHER, by_time=True)
    return {name: split.hits(x).mean() for name, x in trial.of_ours(split, skies).items()}


@pytest.mark.parametrize("by_time", [False, True])
def test_no_list_depends_on_what_played_on_a_test_day(by_time):
    weather = climate(60)
    plays = log(weather, passing(60, 200), np.zeros((60, 50)))
    before = trial.run(plays, weather, by_time=by_time)
    # By time a model may know the earlier test days, so only the later ones can be changed.
    changed = before.split.tested[5:] if by_time else before.split.tested
    kept = ~np.isin(plays.day, changed)
    dates = np.r_[plays.dates[plays.day[kept]], np.repeat(plays.dates[changed], 50)]
    songs = np.r_[plays.song[kept], np.tile(200 + np.arange(50), len(changed))]
    after = trial.run(Plays.of(dates, songs, plays.artist), weather, by_time=by_time)
    unaffected = slice(6 if by_time else None)
    for model, lists in before.lists.items():
        assert np.array_equal(after.lists[model][unaffected], lists[unaffected]), model
    assert (after.lists["default"][-1] >= 200).any() == by_time


def test_where_only_the_weather_matters_every_model_that_has_it_wins():
    plays = log(WEATHER, tenfold(wet(WEATHER), 100, 0.9), tenfold(~wet(WEATHER), 100, 0.9))
    hits = means(trial.run(plays, WEATHER, by_time=False))
    blind = max(hits.pop(model) for model in ("popularity", "recent", "default-shuffled"))
    assert list(hits) == ["lr1", "lr2", "lr3", "lr4", "als", "hybrid", "default"]
    # A perfect list has 90 hits.
    assert min(hits.values()) > 85 > 75 > blind


def test_ours_beats_the_rest_on_later_days_and_loses_nothing_to_idle_weather():
    plays = log(WEATHER, passing(140, 500))
    hits = means(trial.run(plays, WEATHER, by_time=True))
    default, _ = hits.pop("default"), hits.pop("default-shuffled")
    assert default > max(hits.values())
    assert default > 0.99 * ours(plays, blind=Weather())["blind"]


def test_ours_follows_the_temperature_where_songs_never_come_or_go():
    weather = climate(400)
    slopes = np.random.default_rng(0).normal(0, 0.1, 400)
    chances = 1 / (1 + np.exp(2 - np.outer(weather.values[Variable.TEMP_C] - 14, slopes)))
    split = Split(log(weather, chances), np.arange(372, 400), by_time=True)

    def expected(scores):
        return np.take_along_axis(chances[split.tested], best(scores), axis=1).sum()

    # Habit and events alone reach 0.93.
    found = np.vstack(list(trial.our_chances(split, [weather])))
    assert expected(found) > 0.96 * expected(chances[split.tested])


def test_ours_gains_most_of_what_the_truth_would():
    chances = np.hstack([tenfold(wet(WEATHER), 40, 0.9), np.full((140, 200), 0.45)])
    plays = log(WEATHER, chances)
    split = Split.of(plays, WEATHER, by_time=True)
    hits = ours(plays, real=WEATHER, shuffled=trial.shuffled(WEATHER, plays.dates, 0))
    oracle = split.hits(best(chances[split.tested])).mean()
    assert hits["real"] - hits["shuffled"] > 0.8 * (oracle - hits["shuffled"]) > 4


def test_ours_learns_that_a_history_takes_turns():
    alternate = np.where((np.arange(140)[:, None] + np.arange(200)) % 2, 0.9, 0.05)
    assert ours(log(WEATHER, alternate), blind=Weather())["blind"] > 85


def test_ours_learns_that_songs_come_back_in_their_season():
    weather = climate(800)
    phase = (weather.days[:, None] - 365.25 * np.arange(300) / 300) % 365.25
    plays = log(weather, np.where(phase < 30, 0.6, 0.002))
    split = Split(plays, np.arange(len(plays.dates) - 10, len(plays.dates)), by_time=True)
    chances = np.vstack(list(trial.our_chances(split, [Weather()])))
    arriving, off = phase[-10:] < 2, (phase[-10:] > 100) & (phase[-10:] < 300)
    assert chances[arriving].mean() > 10 * chances[off].mean()


def test_days_without_weather_are_never_tested_but_are_remembered():
    plays = log(climate(40), passing(40, 30) + 0.2)
    weather = days.on(climate(40), climate(40).days)
    for column in weather.values.values():
        column[25:] = np.nan
    split = Split.of(plays, weather, by_time=False)
    assert len(split.tested) == 5
    assert split.tested.max() < 25
    assert len(split.known_at(split.tested[0]).dates) == 35


def test_ten_days_of_two_songs_are_enough_and_nine_are_refused():
    weather = climate(10)
    for by_time in False, True:
        assert set(
            means(trial.run(log(weather, np.ones((10, 2))), weather, by_time=by_time)).values()
        ) == {2}
    with pytest.raises(UndersongError, match=r"needs 10 days .* found 9"):
        trial.run(log(weather, np.ones((10, 2))), climate(9), by_time=True)


def test_the_papers_songs_are_those_of_more_than_fifty_days():
    day, song = np.nonzero(np.arange(600)[:, None] < np.r_[np.full(200, 51), np.full(99, 50), 600])
    # A song counts once a day, however often it plays.
    plays = Plays.of(np.tile(day, 2), np.tile(song, 2), np.arange(300))
    assert set(often_played(plays)) == {*range(200), 299}


def test_shuffling_keeps_each_days_weather_together_and_the_hemisphere():
    weather = climate(400, southern=True)
    mixed = trial.shuffled(weather, weather.days, 0)
    assert not np.array_equal(mixed.values[Variable.TEMP_C], weather.values[Variable.TEMP_C])
    pairs = [sorted(zip(*sky.values.values(), strict=True)) for sky in (mixed, weather)]
    assert pairs[0] == pairs[1]
    assert np.array_equal(days.seasons(mixed, mixed.days), days.seasons(weather, mixed.days))
