"""Imported weather. A table is one event, whose columns read back in a few milliseconds."""

import json
import math
from datetime import datetime
from sqlite3 import Connection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from undersong.domain.weather import Variable, Weather
from undersong.store.imports import Event

KIND = "weather"
_DECIMALS = 3
"""A hundredth of an inch is 0.254 mm."""


def imported(db: Connection, profile: str) -> Weather:
    """The days of all tables that stand, each from the latest that has it."""
    return Weather.layered(*(_weather(payload) for _, payload in _standing(db, profile)))


def event_of(db: Connection, profile: str, weather: Weather, at: datetime) -> Event:
    """The event for a table. It is the same for the same table, until another has come between."""
    payload = {
        "days": weather.days.tolist(),
        "latitude": _listed(weather.latitude.round(1)),
        "values": {name.value: _listed(column) for name, column in weather.values.items()},
    }
    follows = [name for name, other in _standing(db, profile) if other != payload][-1:]
    return Event("table", KIND, at.timestamp(), payload, key=json.dumps([follows, payload]))


def _standing(db: Connection, profile: str) -> list[tuple[str, dict[str, Any]]]:
    rows = db.execute(
        "SELECT id, payload FROM standing WHERE profile = ? AND kind = ? ORDER BY seq",
        [profile, KIND],
    )
    return [(name, json.loads(payload)) for name, payload in rows]


def _listed(column: NDArray[np.float64]) -> list[float | None]:
    return [None if math.isnan(value) else value for value in column.round(_DECIMALS).tolist()]


def _weather(payload: dict[str, Any]) -> Weather:
    values = {Variable(name): np.array(column, float) for name, column in payload["values"].items()}
    return Weather(
        np.array(payload["days"], np.int64), values, np.array(payload["latitude"], float)
    )
