import numpy as np
import pytest

from tests.guides.weather.logs import climate
from undersong.domain.errors import UndersongError
from undersong.domain.weather import Variable, Weather
from undersong.guides.weather import days, indices, kinds
from undersong.guides.weather.events import EVENTS, events
from undersong.guides.weather.features import Features, variables
from undersong.guides.weather.prior import PRIORS


def celsius(fahrenheit):
    return (np.array(fahrenheit, float) - 32) / 1.8


def table(**columns):
    count = len(next(iter(columns.values())))
    values = {Variable(name): np.array(column, float) for name, column in columns.items()}
    return Weather(np.arange(count), values, np.full(count, np.nan))


@pytest.mark.parametrize(
    ("temp_f", "wind_mph", "chart_f"),
    [(40, 5, 36), (30, 10, 21), (20, 30, 1), (0, 15, -19), (-20, 40, -57), (-40, 60, -91)],
)
def test_wind_chill_is_the_national_weather_services(temp_f, wind_mph, chart_f):
    chill = indices.wind_chill_c(celsius(temp_f), np.array(1.609344 * wind_mph))
    # The chart is in whole degrees, and the metric formula's constants are rounded.
    assert chill == pytest.approx(celsius(chart_f), abs=0.6 / 1.8)


@pytest.mark.parametrize(
    ("temp_f", "humidity", "chart_f"),
    [(80, 40, 80), (86, 90, 105), (90, 60, 100), (96, 65, 121), (100, 40, 109), (110, 40, 136)],
)
def test_the_heat_index_is_the_national_weather_services(temp_f, humidity, chart_f):
    heat = indices.heat_index_c(celsius(temp_f), np.array(float(humidity)))
    assert heat == pytest.approx(celsius(chart_f), abs=0.5 / 1.8)


@pytest.mark.parametrize(
    ("temp_c", "humidity", "published"),
    [(25, 50, 71), (27, 55, 75), (29, 70, 79), (30, 80, 82), (35, 80, 90), (40, 20, 83)],
)
def test_discomfort_is_that_of_the_japanese_table(temp_c, humidity, published):
    # The table, in Japanese Wikipedia's article on the index, drops the fraction.
    assert int(indices.discomfort(np.array(temp_c), np.array(humidity))) == published


def test_there_is_no_chill_in_warm_air_or_a_calm_and_no_heat_in_a_frost():
    assert indices.wind_chill_c(np.array([20.0, -5]), np.array([40.0, 2])).tolist() == [20, -5]
    assert indices.heat_index_c(np.array(-5.0), np.array(90.0)) == pytest.approx(-5)


def test_saturated_air_is_at_its_dew_point():
    dew = indices.dew_point_c(np.array([20.0, 20]), np.array([100.0, 50]))
    assert dew == pytest.approx([20, 9.3], abs=0.05)


def test_a_variable_that_the_table_lacks_is_left_out_and_a_blank_is_average():
    weather = table(temp_c=[0, 10, np.nan, 20], precip_mm=[0, 0.2, 30, 0])
    features = Features(weather)
    assert list(features.centres()[0]) == ["temperature", "rain"]
    assert features.scores(weather)[:, 0] == pytest.approx([-(1.5**0.5), 0, 0, 1.5**0.5])
    assert features.scores(weather)[:, 1].tolist() == [-1, 1, 1, -1]


def test_a_full_table_gives_the_papers_eight_variables():
    weather = table(temp_c=[5], humidity_pct=[70], wind_kmh=[20], pressure_hpa=[1000])
    assert sum(np.isfinite(values[0]) for values in variables(weather).values()) == 8


def test_bins_hold_equal_shares_of_the_training_days():
    features = Features(table(temp_c=np.arange(100) ** 2))
    assert features.binned(table(temp_c=np.arange(100) ** 2), 4).sum(axis=0).tolist() == [25] * 4
    assert features.binned(table(temp_c=[-9, 1e6, np.nan]), 2).tolist() == [[1, 0], [0, 1], [0, 0]]


def test_eight_clusters_have_distinct_names_that_are_true():
    features = Features(climate(700))
    assert len(set(features.names())) == 8
    for name, centre in zip(features.names(), features.centres(), strict=True):
        assert ("rainy" in name) == (centre["rain"] > 0.5)
    assert features.names()[0].startswith("cold")
    assert features.names()[-1].startswith(("warm", "hot"))


@pytest.mark.parametrize("columns", [{"temp_c": [7, 7, 7]}, {"rain": [0, 1, 0]}, {"fog": [0, 1]}])
def test_weather_that_hardly_varies_still_has_a_cluster(columns):
    weather = table(**columns)
    assert set(Features(weather).clusters(weather)) == {0}


@pytest.mark.parametrize(("southern", "season"), [(False, "winter"), (True, "summer")])
def test_the_temperatures_tell_the_hemisphere(southern, season):
    weather = climate(400, southern=southern)
    assert days.SEASONS[days.seasons(weather, weather.days[-1:])[0]] == season


def test_seasons_follow_a_listener_across_the_equator():
    dates = np.array(["2020-03-01", "2020-11-30", "2021-03-01"], "datetime64[D]").astype(int)
    weather = Weather(dates, {}, np.array([50.0, 50, -35]))
    seasons = days.seasons(weather, np.append(dates, dates[-1] + 100))
    assert [days.SEASONS[x] for x in seasons] == ["spring", "autumn", "autumn", "winter"]


def test_what_falls_on_a_snowy_day_is_not_rain_and_what_is_unknown_is_not_absent():
    weather = table(precip_mm=[0, 0.3, 5, 5, np.nan], snow=[0, 0, 0, 1, 0])
    told = dict(zip(EVENTS, events(weather, weather).T, strict=True))
    np.testing.assert_equal(told["rain"], [0, 1, 1, 0, np.nan])
    np.testing.assert_equal(told["sunny"], [1, 0, 0, 0, np.nan])
    assert np.isnan(told["hot"]).all()


def test_the_warmest_days_of_the_arctic_are_not_hot():
    arctic = table(temp_c=np.linspace(-30, 8, 365))
    assert not events(arctic, arctic)[:, EVENTS.index("hot")].any()


def test_kinds_are_found_by_everyday_words_and_each_has_a_prior():
    assert [kinds.resolve(x) for x in ("A rainy day", "SUN", "today")] == ["rain", "sunny", "now"]
    assert set(PRIORS) == set(kinds.KINDS) - {kinds.NOW}
    with pytest.raises(UndersongError, match="choose from now, rain, snow"):
        kinds.resolve("frogs")


def test_one_end_of_the_days_temperatures_is_enough():
    weather = table(temp_min_c=[2, np.nan, 2, np.nan], temp_max_c=[6, 30, np.nan, np.nan])
    np.testing.assert_equal(days.column(weather, Variable.TEMP_C), [4, 25, 7, np.nan])
