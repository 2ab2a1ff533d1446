"""The paper's test, on two tables or on the listener's own history."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from undersong.app import shelf
from undersong.app.library import Library
from undersong.app.weather import record, supply
from undersong.connect.weather_tables import read_weather
from undersong.domain.clock import local_time
from undersong.domain.errors import UndersongError
from undersong.domain.weather import Weather, date_of
from undersong.guides.weather import days, trial
from undersong.guides.weather.split import REFIT_DAYS

_FAULTS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Sources:
    """A table that is None gives way to the listener's own plays, or weather."""

    plays: Path | None = None
    weather: Path | None = None
    date_order: str | None = None
    units: str | None = None
    southern: bool | None = None
    """None leaves it to the place, or else to the temperatures."""


def evaluate(
    sources: Sources,
    library: Callable[[], Library],
    *,
    by_time: bool,
    seed: int,
    say: Callable[[str], object],
) -> dict[str, float]:
    """Each model's mean hits. The library is opened only if a table is missing."""
    weather = _weather(sources, library, say)
    if sources.southern is not None:
        weather = replace(weather, latitude=np.full(len(weather), 1.0 - 2 * sources.southern))
    heard = _record(sources, library, say)
    tried = trial.run(heard.plays, weather, by_time=by_time, seed=seed, sound=heard.sound)
    say(_account(tried, weather))
    return {model: float(hits.mean()) for model, hits in tried.hits().items()}


def _weather(
    sources: Sources, library: Callable[[], Library], say: Callable[[str], object]
) -> Weather:
    if sources.weather:
        return read_weather(sources.weather, date_order=sources.date_order, units=sources.units)
    with library() as opened:
        if notice := supply.refresh(opened.database, opened.profile, local_time(), past=True):
            say(notice)
        weather = supply.known(opened.database, opened.profile)
    if not days.known(weather).any():
        raise UndersongError(
            "No weather is known; give a table with --weather FILE, or say where you are with "
            "`undersong weather place NAME`."
        )
    if np.isfinite(weather.latitude).any():
        say(supply.CREDIT)
    return weather


def _record(
    sources: Sources, library: Callable[[], Library], say: Callable[[str], object]
) -> record.Record:
    if sources.plays:
        heard, faults = record.of_table(sources.plays, sources.date_order)
        for fault in faults[:_FAULTS_SHOWN]:
            say(fault)
        if len(faults) > _FAULTS_SHOWN:
            say(f"Left out {len(faults) - _FAULTS_SHOWN:,} more bad rows.")
        return heard
    with library() as opened:
        database, profile = opened.database, opened.profile
        own = record.own_hearings(database, profile, local_time())
        return record.of_listener(database, profile, own, shelf.load_catalog(database))


def _account(tried: trial.Trial, weather: Weather) -> str:
    dates, chosen = tried.split.dates, tried.settings
    schedule = f"refitted every {REFIT_DAYS} of them" if tried.split.by_time else "fitted once"
    half = "southern" if days.latitudes(weather, dates)[-1] < 0 else "northern"
    return (
        f"Tested on {len(dates):,} days from {date_of(dates[0])} to {date_of(dates[-1])}, "
        f"{schedule}, with {half} seasons. The training days chose {chosen.bins} bins, "
        f"rank {chosen.rank} and alpha {chosen.alpha}."
    )
