"""Today's weather and the forecast, in words."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from undersong.app.weather import supply
from undersong.connect.open_meteo import CREDIT, LINK
from undersong.connect.open_meteo.calls import FORECAST_DAYS
from undersong.domain.place import place_on
from undersong.domain.weather import CLOUDY_PCT, PARTLY_CLOUDY_PCT, Variable, date_of, day_of
from undersong.store.database import Database
from undersong.store.weather import cache, places, tables

_EVENTS = Variable.THUNDERSTORM, Variable.SNOW, Variable.RAIN, Variable.FOG
_SKIES = {"cloudy": CLOUDY_PCT, "partly cloudy": PARTLY_CLOUDY_PCT, "clear": 0.0}


@dataclass(frozen=True, slots=True)
class Conditions:
    date: str
    summary: str
    """Such as "rain, 4 to 9 °C, 3.2 mm"."""
    values: dict[str, float]
    """By `Variable`, where known."""


@dataclass(frozen=True, slots=True)
class Outlook:
    place: str | None
    now: Conditions | None
    """Only while it is fresh."""
    days: list[Conditions]
    """Those that are known, from today on."""
    credit: str | None
    """To be shown with `link` beside all this, unless it is all from the listener's tables."""
    link: str | None


def outlook(database: Database, profile: str, now: datetime) -> Outlook:
    """From what is stored, with no call."""
    weather, today = supply.known(database, profile, now.date()), day_of(now)
    with database.read() as db:
        place = place_on(places.stays(db, profile), now.date())
        fetched = cache.forecast(db, place) if place else None
        imported = tables.imported(db, profile).days
    days = {}
    for row in np.flatnonzero((today <= weather.days) & (weather.days < today + FORECAST_DAYS)):
        values = {name: float(v[row]) for name, v in weather.values.items() if np.isfinite(v[row])}
        if values:
            days[int(weather.days[row])] = values
    is_fresh = fetched and abs(now.timestamp() - fetched.at) < 2 * supply.FRESH_S
    current = fetched.current if fetched and is_fresh else None
    is_theirs = bool(current) or not np.isin(list(days), imported).all()
    return Outlook(
        place.name if place else None,
        _conditions(today, current) if current else None,
        [_conditions(day, values) for day, values in days.items()],
        *((CREDIT, LINK) if is_theirs else (None, None)),
    )


def _conditions(day: int, values: Mapping[Variable, float]) -> Conditions:
    words = [event.value for event in _EVENTS if values.get(event)]
    if not words:
        cloud = values.get(Variable.CLOUD_PCT, np.nan)
        words = [sky for sky, least in _SKIES.items() if cloud >= least][:1]
    if not words and Variable.RAIN in values:
        words = ["dry"]
    if Variable.TEMP_MIN_C in values and Variable.TEMP_MAX_C in values:
        words.append(
            f"{round(values[Variable.TEMP_MIN_C])} to {round(values[Variable.TEMP_MAX_C])} °C"
        )
    elif Variable.TEMP_C in values:
        words.append(f"{round(values[Variable.TEMP_C])} °C")
    if fallen_mm := round(values.get(Variable.PRECIP_MM, 0), 1):
        words.append(f"{fallen_mm} mm")
    rounded = {name.value: round(value, 2) for name, value in values.items()}
    return Conditions(date_of(day).isoformat(), ", ".join(words), rounded)
