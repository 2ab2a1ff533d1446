"""A local Open-Meteo, whose made-up weather is the same for a day and place on every call."""

import json
import math
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock
from urllib.parse import parse_qsl, urlsplit

import pytest

from undersong.connect.open_meteo.calls import Service

ARCHIVE_LAG_DAYS = 5
TOWNS = [
    dict(
        zip(
            ("name", "latitude", "longitude", "admin2", "admin1", "country", "country_code"),
            town,
            strict=True,
        )
    )
    for town in [
        ("London", 51.507, -0.128, "Greater London", "England", "United Kingdom", "GB"),
        ("London", 42.984, -81.246, "Middlesex County", "Ontario", "Canada", "CA"),
        ("London", 39.887, -83.445, "Madison", "Ohio", "United States", "US"),
        ("London", 40.912, -82.629, "Richland", "Ohio", "United States", "US"),
        ("Londonderry", 54.997, -7.309, "Derry", "Northern Ireland", "United Kingdom", "GB"),
        ("Lisbon", 38.722, -9.139, "Lisbon", "Lisbon", "Portugal", "PT"),
        ("Lisbon Falls", 43.996, -70.061, "Androscoggin", "Maine", "United States", "US"),
        ("Rome", 41.893, 12.483, "Rome", "Lazio", "Italy", "IT"),
        ("Roma", -26.567, 148.787, "Maranoa", "Queensland", "Australia", "AU"),
        ("Melbourne", -37.814, 144.963, "Melbourne", "Victoria", "Australia", "AU"),
    ]
]
OTHER_NAMES = {"Roma": "rome"}
UNITS = {
    "weather_code": "wmo code",
    "temperature": "°C",
    "dew_point": "°C",
    "relative_humidity": "%",
    "cloud_cover": "%",
    "pressure": "hPa",
    "wind": "km/h",
    "precipitation": "mm",
    "snowfall": "cm",
}


def weather_on(day: date, latitude: float) -> dict[str, float]:
    """Warm in the hemisphere's summer, and wet on every third day."""
    winter = math.cos(2 * math.pi * (day.timetuple().tm_yday - 18) / 365)
    temp, wet = round(14 - math.copysign(8, latitude) * winter, 1), day.toordinal() % 3 == 0
    return {
        "weather_code": 63 if wet else 1,
        "temperature_2m_mean": temp,
        "temperature_2m_min": round(temp - 4, 1),
        "temperature_2m_max": round(temp + 4, 1),
        "dew_point_2m_mean": round(temp - (2 if wet else 7), 1),
        "relative_humidity_2m_mean": 88 if wet else 62,
        "cloud_cover_mean": 95 if wet else 20,
        "pressure_msl_mean": 1004.0 if wet else 1019.0,
        "wind_speed_10m_mean": 12.5,
        "precipitation_sum": 6.4 if wet else 0.0,
        "snowfall_sum": 0.0,
    }


@dataclass
class Answer:
    """What to send in place of the weather."""

    status: int
    body: object = None
    headers: dict[str, str] = field(default_factory=dict)


HANG = Answer(0)


@dataclass
class OpenMeteo:
    today: date = field(default_factory=lambda: datetime.now().astimezone().date())
    weather: Callable[[date, float], dict[str, float]] = weather_on
    gaps: set[date] = field(default_factory=set)
    answers: list[Answer] = field(default_factory=list)
    """For the next requests, one each."""
    requests: list[tuple[str, dict[str, str]]] = field(default_factory=list)
    """The last word of each path, and its query."""

    def asked(self, path: str) -> list[dict[str, str]]:
        return [query for name, query in self.requests if name == path]

    def answer(self, path: str, query: dict[str, str]) -> Answer:
        self.requests.append((path, query))
        if self.answers:
            return self.answers.pop(0)
        if path == "search":
            starts = query["name"].lower(), OTHER_NAMES.get(query["name"], "?")
            found = [town for town in TOWNS if town["name"].lower().startswith(starts)]
            return Answer(200, {"generationtime_ms": 0.5} | ({"results": found} if found else {}))
        latitude, gaps = float(query["latitude"]), self.gaps
        if path == "archive":
            first, last = (date.fromisoformat(query[end]) for end in ("start_date", "end_date"))
            gaps = gaps | {self.today - timedelta(days) for days in range(ARCHIVE_LAG_DAYS)}
        else:
            first = self.today - timedelta(int(query["past_days"]))
            last = self.today + timedelta(int(query["forecast_days"]) - 1)
        days = [first + timedelta(days) for days in range((last - first).days + 1)]
        rows = [{} if day in gaps else self.weather(day, latitude) for day in days]
        daily = {name: [row.get(name) for row in rows] for name in query["daily"].split(",")}
        reply = {"latitude": latitude, "longitude": float(query["longitude"]), "timezone": "GMT"}
        reply |= _section("daily", [day.isoformat() for day in days], daily)
        if "current" in query:
            now = {
                k.removesuffix("_mean"): v for k, v in self.weather(self.today, latitude).items()
            }
            current = {name: now.get(name) for name in query["current"].split(",")}
            reply |= _section("current", f"{self.today}T12:00", current)
        return Answer(200, reply)


def _section(name: str, time: object, columns: dict[str, object]) -> dict[str, object]:
    units = {column: UNITS[start] for column in columns for start in UNITS if start in column}
    return {f"{name}_units": {"time": "iso8601"} | units, name: {"time": time} | columns}


@contextmanager
def serving() -> Iterator[OpenMeteo]:
    """While it runs, the three settings point at it, here and in any process that is started."""
    state, stopping = OpenMeteo(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            url = urlsplit(self.path)
            answer = state.answer(url.path.removeprefix("/v1/"), dict(parse_qsl(url.query)))
            if answer is HANG:
                stopping.wait()
                return
            body = (
                answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
            )
            self.send_response(answer.status)
            for name, value in ({"Content-Length": str(len(body))} | answer.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        try:
            with mock.patch.dict(os.environ, {service.setting: address for service in Service}):
                yield state
        finally:
            stopping.set()
            server.shutdown()


@pytest.fixture
def open_meteo() -> Iterator[OpenMeteo]:
    with serving() as state:
        yield state
