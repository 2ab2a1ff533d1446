"""The days that have been fetched, by place, for all profiles alike."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from undersong.domain.place import Place, Stay
from undersong.domain.weather import Variable, Weather, day_of
from undersong.store import stamps

_AT_PLACE = "latitude = ? AND longitude = ?"
_READING = np.dtype("<f8")


@dataclass(frozen=True, slots=True)
class Fetched:
    """The latest forecast for a place."""

    at: float
    current: Mapping[Variable, float]
    """The weather of that moment."""


def days(db: Connection, stay: Stay, *, settled: bool = False) -> Weather:
    """The stay's days, or only those from the archive."""
    rows = db.execute(
        f"""SELECT day, readings FROM weather_days
        WHERE {_AT_PLACE} AND day BETWEEN ? AND ? AND settled >= ?""",
        [*_key(stay.place), day_of(stay.first), day_of(stay.last), settled],
    ).fetchall()
    grid = np.frombuffer(b"".join(row[1] for row in rows), _READING).reshape(-1, len(Variable))
    return Weather.of(np.array([row[0] for row in rows], np.int64), grid, stay.place.latitude)


def add_days(db: Connection, place: Place, weather: Weather, *, settled: bool) -> None:
    """A gap keeps what was known before, and a forecast never replaces the archive."""
    is_news = False
    for day, readings in zip(weather.days.tolist(), weather.grid(), strict=True):
        was_settled, before = db.execute(
            f"SELECT settled, readings FROM weather_days WHERE {_AT_PLACE} AND day = ?",
            [*_key(place), day],
        ).fetchone() or (False, None)
        if was_settled and not settled:
            continue
        earlier = np.nan if before is None else np.frombuffer(before, _READING)
        after = np.where(np.isnan(readings), earlier, readings).astype(_READING).tobytes()
        is_whole = not np.isnan(readings[list(Variable).index(Variable.TEMP_C)])
        db.execute(
            "REPLACE INTO weather_days VALUES (?, ?, ?, ?, ?)",
            [*_key(place), day, was_settled or (settled and is_whole), after],
        )
        is_news |= after != before
    if is_news:
        stamps.renew(db, "news")


def forecast(db: Connection, place: Place) -> Fetched | None:
    query = f"SELECT at, current FROM weather_forecasts WHERE {_AT_PLACE}"
    if (row := db.execute(query, _key(place)).fetchone()) is None:
        return None
    return Fetched(row[0], {Variable(name): value for name, value in json.loads(row[1]).items()})


def note_forecast(
    db: Connection, place: Place, at: datetime, current: Mapping[Variable, float]
) -> None:
    row = *_key(place), at.timestamp(), json.dumps(current)
    db.execute("REPLACE INTO weather_forecasts VALUES (?, ?, ?, ?)", row)


def keep_only(db: Connection, places: Iterable[Place]) -> None:
    cached = db.execute(
        """SELECT latitude, longitude FROM weather_days
        UNION SELECT latitude, longitude FROM weather_forecasts"""
    )
    unused = set(cached) - set(map(_key, places))
    for table in "weather_days", "weather_forecasts":
        db.executemany(f"DELETE FROM {table} WHERE {_AT_PLACE}", unused)
    db.execute("DELETE FROM weather_pasts")


def days_heard(db: Connection, profile: str, usual_offset_s: float) -> NDArray[np.int64]:
    """The local dates on which the listener played anything, rising. It reads all the history."""
    rows = db.execute(
        """SELECT DISTINCT CAST((at + coalesce(offset_s, ?)) / 86400 AS INTEGER) FROM heard
        WHERE profile = ?""",
        [usual_offset_s, profile],
    )
    return np.sort(np.array([day for (day,) in rows], np.int64))


def has_past(db: Connection, profile: str, state: str) -> bool:
    query = "SELECT 1 FROM weather_pasts WHERE profile = ? AND state = ?"
    return db.execute(query, [profile, state]).fetchone() is not None


def note_past(db: Connection, profile: str, state: str) -> None:
    db.execute("REPLACE INTO weather_pasts VALUES (?, ?)", [profile, state])


def _key(place: Place) -> tuple[float, float]:
    return place.latitude, place.longitude
