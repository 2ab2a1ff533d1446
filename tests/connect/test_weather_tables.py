from datetime import date

import numpy as np
import pytest

from undersong.connect.open_meteo import replies
from undersong.connect.tables import BadTableError, parse_table
from undersong.connect.weather_tables import is_weather, read
from undersong.domain.weather import Variable, day_of

NAN = float("nan")


def weather(text: str, **options):
    return read(parse_table(text.encode(), "weather.csv"), **options).weather


def assert_values(found, **expected):
    for name, values in expected.items():
        # The tables below are written to the precision that stations give.
        np.testing.assert_allclose(found.values[Variable(name)], values, atol=0.06, err_msg=name)


@pytest.mark.parametrize(
    "text",
    [
        "date,temp_c,precip_mm\n2021-07-13,20,0\n2021-07-14,30,25.4",
        "Rainfall (in),Temperature (°F),Day\n1.00,86,7/14/2021\n0,68,7/13/2021",
        "Datum;Temperatur °C;Niederschlag\n13.07.2021;20,0;0\n14.07.2021;30,0;25,4",
        "date,temperature,rain\n2021-07-13,68,0\n2021-07-14,86,1.001",
        "date,temperature,rain\n2021-07-13,20 °C,0 mm\n2021-07-14,86°F,1 in",
        "date,temp,rain\n,°C,cm\n2021-07-13,20,0\n2021-07-14,30,2.54",
        "date,temp_c,precip_mm\n2021-07-12 22:00:00+00:00,20,0\n2021-07-13 22:00:00+00:00,30,25.4",
        "Observation date,Temp Celsius,Rain millimetres\n2021-07-13,20,0\n2021-07-14,30,25.4",
        "dt,temp,rain\n1626177600,293.15,0\n1626264000,303.15,25.4",
        "Year,Month,Day,Rainfall amount (millimetres),Maximum temperature (Degree C),Min temp (C)\n"
        "2021,07,13,0,25,15\n2021,07,14,25.4,35,25",
        "STATION,DATE,PRCP,TMAX,TMIN\nX,2021-07-13,0.00,77,59\nX,2021-07-14,1.00,95,77",
        "STATION,DATE,PRCP,TMAX,TMIN\nX,2021-07-13,0,250,150\nX,2021-07-14,254,350,250",
        "date,tavg_c,prcp,snow,wspd\n2021-07-13,20,0,,9\n2021-07-14,30,25.4,80,9",
    ],
)
def test_the_same_two_days_are_read_from_any_layout_and_units(text):
    found = weather(text)
    assert found.days.tolist() == [day_of(date(2021, 7, 13)), day_of(date(2021, 7, 14))]
    assert_values(found, temp_c=[20, 30], precip_mm=[0, 25.4], rain=[0, 1], snow=[0, 0])


def test_a_zone_as_a_header_and_an_event_may_be_in_any_case_and_width():
    found = weather("est,temp_c,events\n2014-1-1,4,\uff32\uff41\uff49\uff4e\n2014-1-2,5,\n")
    assert_values(found, rain=[1, 0])


def test_weather_undergrounds_events_traces_and_sentinels():
    found = weather(
        "EST,Max TemperatureF,Mean TemperatureF,MeanDew PointF, Max Humidity, Mean Humidity,"
        " Mean Sea Level PressureIn, Mean VisibilityMiles, Mean Wind SpeedMPH, Max Gust SpeedMPH,"
        "PrecipitationIn, CloudCover, Events\n"
        "2014-1-1,50,41,32,99,80,29.92,10,10,30,T,8,Fog-Rain\n"
        "2014-1-2,32,23,14,99,70,-9999,-9999,M,,0.10,4,Snow-Thunderstorm\n"
        "2014-1-3,50,41,32,99,60,29.92,5,5,,0.00,0,\n"
        "2014-1-4,,,,,,,,,,,,\n"
    )
    assert_values(found, temp_c=[5, -5, 5], temp_max_c=[10, 0, 10], dew_point_c=[0, -10, 0])
    assert_values(found, humidity_pct=[80, 70, 60], pressure_hpa=[1013.2, NAN, 1013.2])
    assert_values(found, visibility_km=[16.1, NAN, 8.05], wind_kmh=[16.1, NAN, 8.05])
    assert_values(found, precip_mm=[0, 2.54, 0], cloud_pct=[100, 50, 0])
    assert_values(found, rain=[1, 0, 0], snow=[0, 1, 0], fog=[1, 0, 0], thunderstorm=[0, 1, 0])


def test_open_meteos_download_gives_its_latitude_and_its_hours_become_days():
    hours = [
        f"2021-01-{day}T{hour:02}:00,{hour},{0.5 * (day == 14)},2,{95 if hour == day == 14 else 3}"
        for day, last in ((13, 24), (14, 24), (15, 2))
        for hour in range(last)
    ]
    found = weather(
        "latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation\n"
        "-37.8,145.0,20.0,36000,Australia/Melbourne,GMT+10\n\n"
        "time,temperature_2m (°C),precipitation (mm),wind_speed_10m (m/s),weather_code (wmo code)\n"
        + "\n".join(hours)
    )
    assert found.latitude.tolist() == [-37.8, -37.8]
    assert_values(found, temp_c=[11.5] * 2, temp_min_c=[0, 0], temp_max_c=[23, 23])
    assert_values(found, precip_mm=[0, 12], wind_kmh=[7.2, 7.2], thunderstorm=[0, 1])


def test_events_follow_from_amounts_frost_and_codes():
    found = weather(
        "date,temp_c,precip_mm,wmo_code\n2021-01-01,-3,2,\n2021-01-02,4,0.1,\n2021-01-03,2,5,73\n"
        "2021-01-04,5,,61\n2021-01-06,5,,\n2021-01-07,-1,1,66\n"
    )
    assert_values(found, rain=[0, 1, 0, 1, NAN, 1], snow=[1, 0, 1, 0, NAN, 0])
    assert Variable.WIND_KMH not in found.values


def test_a_column_of_yes_and_no_is_an_event_and_not_an_amount():
    found = weather("date,temp_c,rain,fog\n2021-01-01,3,yes,x\n2021-01-02,3,No,\n2021-01-03,3,,\n")
    assert_values(found, rain=[1, 0, NAN], fog=[1, 0, 0])
    assert Variable.PRECIP_MM not in found.values


def test_nines_are_a_gap_only_where_they_cannot_be_weather():
    found = weather("date,temp_c,pressure,humidity\n2021-01-01,999.9,999.9,99\n2021-01-02,1,,-99\n")
    assert_values(found, temp_c=[NAN, 1], pressure_hpa=[999.9, NAN], humidity_pct=[99, NAN])


def test_one_cool_season_could_be_in_either_scale_and_two_could_not():
    winter = "date,temperature,rainfall\n2021-01-13,23,0\n2021-01-14,32,1\n"
    with pytest.raises(BadTableError, match=r"line 2: '23'.*°C or °F.*--units metric\|imperial"):
        weather(winter)
    assert_values(weather(winter, units="metric"), temp_c=[23, 32], precip_mm=[0, 1])
    assert_values(weather(winter, units="imperial"), temp_c=[-5, 0], precip_mm=[0, 25.4])
    assert_values(weather(winter + "2021-07-14,9,0\n"), temp_c=[23, 32, 9])


def test_a_metric_wind_could_be_in_either_unit():
    text = "date,temp_c,wind\n2021-01-13,3,5\n"
    with pytest.raises(BadTableError, match=r"km/h or m/s.*'wind \(km/h\)'"):
        weather(text)
    assert_values(weather(text, units="metric"), wind_kmh=[5])


def test_the_option_never_overrules_a_stated_unit():
    assert_values(weather("date,temp_c\n2021-01-13,3\n", units="imperial"), temp_c=[3])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2021-01-14,239,0", "'239' under 'temp_c' is no weather on Earth"),
        ("2021-01-14,3,-2", "'-2' under 'precip_mm'"),
        ("2021-01-14,mild,0", "not a number"),
        ("2021-01-14,3 mph,0", "not a number"),
        ("2021-01-32,3,0", "not a date"),
        ("2021-01-13,4,0", "an earlier row with other weather"),
    ],
)
def test_a_bad_row_is_reported_by_its_line(row, message):
    text = f"date,temp_c,precip_mm\n2021-01-13,3,1\n2021-01-13,3,1\n{row}\n"
    with pytest.raises(BadTableError, match=f"line 4: .*{message}"):
        weather(text)
    faults: dict[int, str] = {}
    assert_values(weather(text, faults=faults), temp_c=[3], precip_mm=[1])
    assert list(faults) == [4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("station,date,temp_c\nA,2021-01-13,3\nB,2021-01-13,4", "line 3: 'B'.*second place"),
        ("date,temp_c,precip_mm\n", "no day with any weather"),
        ("date,temp_c,precip_mm\n2021-01-13,,\n", "no day with any weather"),
        ("2021-01-13,3,0\n", "begin it with date,temp_c,precip_mm"),
        ("date,temp (réaumur),rain_mm\n2021-01-13,3,0", r"'temp \(réaumur\)'.*°C"),
    ],
)
def test_a_table_that_is_not_one_places_weather_is_refused(text, message):
    with pytest.raises(BadTableError, match=message):
        weather(text)


@pytest.mark.parametrize(
    ("header", "expected"),
    [("date,temp,rain", True), ("date,artist,title,temp", False), ("date,high,low", False)],
)
def test_weather_is_told_from_other_tables(header, expected):
    assert is_weather(parse_table(header.encode(), "t.csv")) is expected


def test_a_reply_is_read_in_the_units_that_it_states_and_with_its_gaps():
    units = {"temperature_2m_max": "°F", "temperature_2m_min": "°F", "precipitation_sum": "inch"}
    found = replies.days(
        {
            "daily_units": units | {"wind_speed_10m_mean": "mp/h", "visibility_mean": "undefined"},
            "daily": {
                "time": ["2026-01-20", "2026-01-21", "2026-01-22"],
                "temperature_2m_max": [50, None, None],
                "temperature_2m_min": [32, 14, None],
                "precipitation_sum": [0.5, 0.1, None],
                "snowfall_sum": [0, 0.7, None],
                "wind_speed_10m_mean": [10],
                "visibility_mean": [None, None, None],
            },
        }
    )
    assert_values(found, temp_c=[5, NAN], temp_min_c=[0, -10], precip_mm=[12.7, 2.54])
    assert_values(found, wind_kmh=[16.1, NAN], rain=[1, 0], snow=[0, 1])
