import socket
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta
from email.utils import format_datetime

import numpy as np
import pytest

from tests.open_meteo import HANG, Answer, weather_on
from tests.waiting import until
from undersong.app.importing.weather import import_weather
from undersong.app.weather import places, supply
from undersong.app.weather.outlook import outlook
from undersong.connect.open_meteo.calls import Service
from undersong.connect.tables import parse_table
from undersong.domain.errors import UndersongError
from undersong.domain.place import Place, Stay
from undersong.domain.weather import Variable, date_of, day_of
from undersong.store import imports, stamps
from undersong.store.database import Database

NOW = datetime(2024, 6, 15, 12, tzinfo=UTC)
TODAY = NOW.date()
LISBON, MELBOURNE = Place.near(38.722, -9.139, "Lisbon"), Place.near(-37.814, 144.963, "Melbourne")


@pytest.fixture
def database(tmp_path):
    database = Database(tmp_path / "library.db")
    yield database
    database.close()


@pytest.fixture(autouse=True)
def meteo(open_meteo, monkeypatch):
    monkeypatch.setattr(supply, "HURRIED_S", 30)  # so that a busy machine is not taken for offline
    open_meteo.today = TODAY
    return open_meteo


@pytest.fixture
def go_offline(meteo, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        yield lambda: [monkeypatch.setenv(service.setting, address) for service in Service]
        monkeypatch.undo()


def live_in(database, *stays):
    for stay in stays or [Stay(LISBON)]:
        places.add(database, "me", stay, NOW)


def play_on(database, days):
    noons = [day_of(day) * 86_400 + 43_200 for day in days]
    plays = [imports.Event("lastfm", "play", at, {}, artist="A", title="B") for at in noons]
    imports.add(database, "me", plays, file="plays.csv", kind="history", at=NOW)


def bring(database, rows):
    table = parse_table(f"date,temp_c,precip_mm\n{rows}".encode(), "weather.csv")
    return import_weather(database, "me", table, NOW)


def refresh(database, *, past=False, **later):
    return supply.refresh(database, "me", NOW + timedelta(**later), past=past)


def temperatures(database):
    weather = supply.known(database, "me", TODAY)
    column = weather.values.get(Variable.TEMP_C, np.full(len(weather), np.nan))
    return {date_of(d): t for d, t in zip(weather.days, column, strict=True) if np.isfinite(t)}


def true_temperature(day, place=LISBON):
    return weather_on(day, place.latitude)["temperature_2m_mean"]


def news(database):
    with database.read() as db:
        return stamps.read(db).news


def test_nothing_is_sent_until_a_place_is_set(database, meteo):
    play_on(database, [date(2020, 1, 1)])
    assert refresh(database, past=True) is None
    assert len(supply.known(database, "me")) == 0
    assert meteo.requests == []


def test_a_forecast_is_asked_for_by_rounded_coordinates_and_kept_for_an_hour(database, meteo):
    live_in(database)
    before = news(database)
    assert refresh(database) is refresh(database, minutes=59) is None
    (query,) = meteo.asked("forecast")
    assert (query["latitude"], query["longitude"]) == ("38.7", "-9.1")
    week = [TODAY + timedelta(days) for days in range(-7, 7)]
    assert temperatures(database) == {day: true_temperature(day) for day in week}
    assert (fetched := news(database)) != before

    refresh(database, minutes=61)
    assert len(meteo.requests) == 2
    assert news(database) == fetched, "the same forecast again is no news"


def test_each_day_of_the_history_has_the_weather_of_where_it_was_spent(database, meteo):
    moved, holiday = date(2022, 3, 1), date(2023, 8, 1)
    live_in(database, Stay(LISBON), Stay(MELBOURNE, last=moved), Stay(MELBOURNE, holiday, holiday))
    heard = [date(2021, 1, 10), moved, moved + timedelta(1), holiday, holiday + timedelta(1)]
    heard += [TODAY - timedelta(days) for days in range(12)]
    play_on(database, heard)
    assert refresh(database, past=True) is None

    known, weather = temperatures(database), supply.known(database, "me", TODAY)
    for day in heard:
        place = MELBOURNE if day <= moved or day == holiday else LISBON
        assert known[day] == true_temperature(day, place)
        assert weather.latitude[weather.days == day_of(day)] == place.latitude
    meteo.requests.clear()
    assert refresh(database, past=True, minutes=30) is None
    assert meteo.requests == []


def test_a_place_left_this_week_gets_its_last_days_from_its_own_forecast(database):
    left = TODAY - timedelta(2)
    live_in(database, Stay(MELBOURNE, last=left))
    play_on(database, [left])
    assert refresh(database, past=True) is None
    assert temperatures(database)[left] == true_temperature(left, MELBOURNE)


def test_a_later_import_of_plays_is_noticed_and_only_its_days_are_fetched(database, meteo):
    live_in(database)
    play_on(database, [date(2020, 1, 1)])
    refresh(database, past=True)
    play_on(database, [date(2020, 1, 1), date(2020, 1, 5), date(2020, 1, 9)])
    refresh(database, past=True)
    spans = [(query["start_date"], query["end_date"]) for query in meteo.asked("archive")]
    assert spans == [("2020-01-01", "2020-01-01"), ("2020-01-05", "2020-01-09")]


def test_the_archive_replaces_what_was_only_forecast(database, meteo):
    live_in(database)
    meteo.weather = lambda *_: {"temperature_2m_mean": 40.0}
    refresh(database)
    play_on(database, [TODAY])
    meteo.weather, meteo.today = weather_on, TODAY + timedelta(30)
    refresh(database, past=True, days=30)
    assert temperatures(database)[TODAY] == true_temperature(TODAY)


def test_a_long_history_is_fetched_within_the_limit_and_finished_later(database, meteo):
    heard = [TODAY - timedelta(days) for days in range(10, 25 * 365, 5)]
    live_in(database)
    play_on(database, heard)
    assert "no more requests" in refresh(database, past=True)
    spans = [(q["start_date"], q["end_date"]) for q in meteo.asked("archive")]
    days = sum((date.fromisoformat(b) - date.fromisoformat(a)).days + 1 for a, b in spans)
    assert 450 < days / 14 * 11 / 10 <= 600
    assert heard[0] in temperatures(database), "the latest days come first"

    assert refresh(database, past=True, minutes=2) is None
    assert set(heard) <= temperatures(database).keys()


def test_offline_it_falls_back_on_the_season_and_today_has_its_latitude(database, go_offline):
    live_in(database, Stay(MELBOURNE))
    go_offline()
    assert refresh(database) == (
        "Open-Meteo cannot be reached, so the season stands in for today's weather."
    )
    weather = supply.known(database, "me", TODAY)
    assert (weather.days.tolist(), weather.latitude.tolist()) == ([day_of(TODAY)], [-37.8])
    assert weather.values == {}


def test_offline_it_falls_back_on_an_earlier_forecast(database, go_offline):
    live_in(database)
    refresh(database)
    go_offline()
    assert "an earlier forecast stands in" in refresh(database, days=2)


def test_a_server_that_hangs_is_given_up_on_and_then_left_alone(database, meteo, monkeypatch):
    monkeypatch.setattr(supply, "HURRIED_S", 0.2)
    live_in(database)
    meteo.answers = [HANG]
    said = refresh(database)
    until(lambda: meteo.requests)
    assert "did not answer in time" in said
    assert refresh(database, minutes=1) == said
    assert len(meteo.requests) == 1
    assert refresh(database, past=True, minutes=6) is None


def test_a_passing_fault_is_tried_again(database, meteo):
    live_in(database)
    meteo.answers = [Answer(502)]
    assert refresh(database, past=True) is None
    assert len(meteo.requests) == 2


@pytest.mark.parametrize(
    "answer",
    [
        lambda: Answer(429, headers={"Retry-After": "3600"}),
        lambda: Answer(503, headers={"Retry-After": "3600"}),
        lambda: Answer(429, {"error": True, "reason": "Hourly API request limit exceeded."}),
        lambda: Answer(
            429, headers={"Retry-After": format_datetime(datetime.now(UTC) + timedelta(hours=1))}
        ),
    ],
    ids=["seconds", "unavailable", "reason", "date"],
)
def test_a_pause_that_was_asked_for_holds_across_runs(database, meteo, answer):
    live_in(database)
    meteo.answers = [answer()]
    assert "asked for a pause" in refresh(database, past=True)
    database.close()
    later = NOW + timedelta(minutes=55)
    assert supply.refresh(Database(database.path), "me", later, past=False, insistent=True)
    assert len(meteo.requests) == 1
    assert refresh(database, past=True, minutes=65) is None


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(200, b"<html>Sign in to this network</html>"), "cannot be read"),
        (Answer(200, {"daily": {"time": 7}}), "cannot be read"),
        (Answer(200, {}), "a gap for today"),
        (Answer(400, {"error": True, "reason": "No such\nthing."}), "(No such thing)"),
    ],
)
def test_a_useless_reply_is_one_sentence(database, meteo, answer, cause):
    live_in(database)
    meteo.answers = [answer]
    assert cause in refresh(database, past=True)


def test_gaps_keep_what_was_known_and_are_asked_for_again_the_next_day(database, meteo):
    gap = date(2020, 1, 2)
    live_in(database)
    refresh(database)
    play_on(database, [date(2020, 1, 1), gap])
    meteo.gaps = {gap}
    assert "lacks 1 of your past days" in refresh(database, past=True)
    meteo.gaps = {TODAY}
    assert "an earlier forecast" in refresh(database, past=True, hours=2)
    assert gap not in temperatures(database)
    assert temperatures(database)[TODAY] == true_temperature(TODAY)
    assert refresh(database, past=True, days=1) is None
    assert gap in temperatures(database)


def test_the_latest_table_wins_a_day_until_it_is_undone(database):
    live_in(database)
    refresh(database)
    first = bring(database, f"{TODAY},1,0\n2020-01-01,1,0\n")
    assert bring(database, f"{TODAY},1,0\n2020-01-01,1,0\n").batch == first.batch
    second = bring(database, f"{TODAY},2,0\n2020-01-02,2,0\n")
    assert (second.matched, second.new) == (2, 1)
    bring(database, f"{TODAY},1,0\n2020-01-01,1,0\n")
    seen = []
    for _ in range(3):
        seen.append(temperatures(database)[TODAY])
        with database.write() as db:
            imports.undo(db, "me", None, NOW)
    assert [*seen, temperatures(database)[TODAY]] == [1, 2, 1, true_temperature(TODAY)]


def test_an_import_names_its_bad_rows_and_its_days_are_not_fetched(database, meteo):
    imported = bring(database, "2020-01-01,1,0\n2020-01-02,warm,0\n")
    assert (imported.matched, [row.line for row in imported.bad_rows]) == (1, [3])
    live_in(database)
    play_on(database, [date(2020, 1, 1)])
    refresh(database, past=True)
    assert meteo.asked("archive") == []


def test_open_meteo_is_credited_for_its_own_days_only(database):
    bring(database, f"{TODAY},7.4,3.2\n")
    seen = outlook(database, "me", NOW)
    assert (seen.days[0].summary, seen.credit) == ("rain, 7 °C, 3.2 mm", None)
    live_in(database)
    refresh(database)
    seen = outlook(database, "me", NOW)
    assert (len(seen.days), seen.link) == (7, "https://open-meteo.com/")
    assert seen.now.values["temp_c"] == true_temperature(TODAY)
    assert outlook(database, "me", NOW + timedelta(hours=3)).now is None


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("lisbon", [(38.7, -9.1)]),
        ("London", [(51.5, -0.1), (43.0, -81.2), (39.9, -83.4), (40.9, -82.6)]),
        ("Roma", [(41.9, 12.5), (-26.6, 148.8)]),
        ("London, Ontario", [(43.0, -81.2)]),
        ("London, UK", [(51.5, -0.1)]),
        ("London, ca", [(43.0, -81.2)]),
        ("-37.814, 144.963", [(-37.8, 145.0)]),
        ("37.814°S 9.139°W", [(-37.8, -9.1)]),
    ],
)
def test_a_place_is_found_by_its_name_and_regions_or_its_coordinates(database, words, found):
    assert [(p.latitude, p.longitude) for p in places.search(database, words, NOW)] == found


def test_each_candidate_is_picked_by_the_name_that_it_is_listed_with(database):
    for candidate in places.search(database, "London", NOW):
        assert places.search(database, candidate.name, NOW) == [candidate]


@pytest.mark.parametrize(
    ("words", "message"),
    [("Atlantis", "No place"), ("London, Peru", "alone"), ("145,-37.8", "latitude first")],
)
def test_a_place_that_is_not_found_says_what_to_try(database, words, message):
    with pytest.raises(UndersongError, match=message):
        places.search(database, words, NOW)


def test_forgetting_a_place_leaves_no_trace_and_spares_other_profiles(database):
    live_in(database, Stay(MELBOURNE), Stay(Place.near(64.1, -21.9, "Reykjavík")))
    places.add(database, "you", Stay(LISBON), NOW)
    supply.refresh(database, "you", NOW, past=False)
    refresh(database)
    assert [str(stay) for stay in places.forget(database, "me", "reykjavik")] == ["Reykjavík"]
    assert places.stays(database, "me") == []
    with database.read() as db:
        assert db.execute("SELECT DISTINCT latitude FROM weather_days").fetchall() == [(38.7,)]
    assert not any(b"Reykjav" in file.read_bytes() for file in database.path.parent.glob("*.db*"))


def test_a_fresh_cache_is_read_without_the_slow_imports(database):
    live_in(database)
    refresh(database)
    script = f"""
import datetime, pathlib, sys
from undersong.app.weather import supply
database = supply.Database(pathlib.Path(sys.argv[1]))
supply.refresh(database, "me", {NOW!r}, past=False)
print(len(supply.known(database, "me").values), {{"httpx", "polars"}} & sys.modules.keys())"""
    printed = subprocess.check_output([sys.executable, "-c", script, database.path], text=True)
    assert printed == "13 set()\n"
