from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from tests.build import NOON, catalog, cloud, listen
from tests.guides.weather.logs import TODAY, climate, log, wet
from undersong.domain.guide import Moment
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.domain.situation import Situation
from undersong.domain.weather import Variable, Weather
from undersong.guides.weather.guide import WeatherGuide
from undersong.guides.weather.hearings import hearings

NOW = Moment(at=NOON)
VALENCE = np.float32(np.linspace(-1, 1, 100))
LIBRARY = catalog(cloud(100), valence=VALENCE)
WEATHER = climate(300)


def heard(chances, outcome=Outcome.FINISHED, **facts):
    plays = log(WEATHER, chances)
    pairs = sorted(zip(plays.dates[plays.day].tolist(), plays.song.tolist(), strict=True))
    return [listen(song, outcome, days_ago=TODAY - date, **facts) for date, song in pairs]


def cheered_by_rain():
    """Against the prior. The odd tracks never play."""
    chances = 0.15 * np.exp(np.outer(np.where(wet(WEATHER), 1, -0.5), VALENCE))
    return chances * (np.arange(100) % 2 == 0)


def fitted(kind, listens=(), weather=WEATHER, library=LIBRARY):
    guide = WeatherGuide(kind, weather)
    guide.fit(History.of(listens), library)
    return guide


def lean(guide):
    """The slope of the score on valence, among the odd tracks."""
    return np.polyfit(VALENCE[1::2], guide.score(LIBRARY, NOW)[1::2], 1)[0]


def with_today(**values):
    today = {Variable(name): np.array([value], float) for name, value in values.items()}
    return Weather.layered(WEATHER, Weather(np.array([TODAY]), today, np.array([50.0])))


def test_with_no_history_and_no_weather_the_prior_speaks_modestly():
    rain, sunny = fitted("rain", weather=Weather()), fitted("sunny", weather=Weather())
    assert lean(rain) < -0.4 < 0.4 < lean(sunny)
    assert np.abs(rain.score(LIBRARY, NOW)).max() < 1
    assert rain.explain("0", LIBRARY, NOW).startswith("Suits a rainy day on a prior guess")
    assert rain.requests("0", LIBRARY, NOW) == []


def test_history_overrules_the_prior_and_reaches_tracks_never_played():
    guide = fitted("rain", heard(cheered_by_rain()))
    assert lean(guide) > 0.5
    assert guide.explain("98", LIBRARY, NOW).startswith("Your history says that you play it ")
    assert "you play music like it" in guide.explain("99", LIBRARY, NOW)


def test_one_track_can_be_a_rain_song_whatever_its_sound():
    chances = np.full((300, 100), 0.1)
    chances[:, 70] = np.where(wet(WEATHER), 0.6, 0.03)
    assert fitted("rain", heard(chances)).score(LIBRARY, NOW).argmax() == 70


def test_a_history_with_no_effect_silences_the_prior_unless_the_kind_was_asked_for():
    listens, rainy = heard(np.full((300, 100), 0.1)), with_today(temp_c=15, precip_mm=9)
    assert lean(fitted("now", weather=rainy)) < -0.4
    assert abs(lean(fitted("now", listens, rainy))) < 0.1
    assert lean(fitted("rain", listens, rainy)) < -0.2


def test_now_follows_the_day_in_the_listeners_history():
    listens = heard(cheered_by_rain())
    rainy, dry = (fitted("now", listens, with_today(temp_c=15, precip_mm=mm)) for mm in (9, 0))
    assert lean(dry) < 0 < lean(rainy)
    assert rainy.requests("0", LIBRARY, NOW) == []


def test_what_played_lately_scores_higher():
    chances = np.zeros((300, 100))
    chances[-20:, 50] = chances[:20, 49] = chances[:, 0] = 1
    score = fitted("fog", heard(chances)).score(LIBRARY, NOW)
    assert score[50] > score[49] + 0.2


@pytest.mark.parametrize(
    "facts",
    [
        {"situation": Situation(weather="rain")},
        {"unattended": True},
        *({"outcome": x} for x in (Outcome.SKIPPED, Outcome.LISTED, Outcome.FILED, Outcome.RATED)),
    ],
)
def test_only_what_was_heard_and_not_chosen_for_the_weather_counts(facts):
    history = History.of([listen(1, **facts), listen(2), listen(3, Outcome.PLAYED)])
    assert list(hearings(history, 0).track) == ["2", "3"]


def test_a_play_in_utc_falls_on_the_listeners_own_date():
    history = replace(History.of([listen(1)]), offset_s=np.array([np.nan]))
    assert hearings(history, 13 * 3600).date.tolist() == [TODAY + 1]


def test_observing_a_long_history_is_the_same_as_fitting_it():
    listens = heard(cheered_by_rain())
    guide = fitted("rain", listens[:-50])
    before = guide.score(LIBRARY, NOW)
    for latest in listens[-50:]:
        guide.observe(latest, LIBRARY)
    assert np.array_equal(guide.score(LIBRARY, NOW), fitted("rain", listens).score(LIBRARY, NOW))
    assert not np.array_equal(guide.score(LIBRARY, NOW), before)


def test_with_no_place_now_follows_the_season_and_says_how_to_set_one():
    guide = fitted("now", weather=Weather())
    (told,) = guide.requests("0", LIBRARY, NOW)
    assert "winter" in told.notice
    assert "`undersong weather place NAME`" in told.notice


def test_when_the_forecast_runs_out_the_season_of_the_place_stands_in():
    weather = with_today(temp_c=15, precip_mm=9)
    guide = fitted("now", weather=replace(weather, latitude=-weather.latitude))
    assert "a rainy day" in guide.explain("0", LIBRARY, NOW)
    tomorrow = Moment(at=NOON + timedelta(days=1))
    assert "a summer day" in guide.explain("99", LIBRARY, tomorrow)
    assert "place" not in guide.requests("0", LIBRARY, tomorrow)[0].notice


def test_unknown_traits_get_no_opinion():
    points, valence = cloud(100), VALENCE.copy()
    points[0] = valence[0] = np.nan
    library = catalog(points, valence=valence, arousal=np.full(100, np.nan, np.float32))
    assert fitted("rain", library=library).score(library, NOW)[0] == pytest.approx(0, abs=1e-6)
    assert np.isfinite(
        fitted("rain", heard(cheered_by_rain()), library=library).score(library, NOW)
    ).all()


def test_a_play_with_a_slip_in_its_year_hides_no_other():
    listens = [listen(0, days_ago=days_ago) for days_ago in (2000, 3, 2, 1, -36_500)]
    assert (hearings(History.of(listens), 0).date - TODAY).tolist() == [-3, -2, -1, 36_500]
