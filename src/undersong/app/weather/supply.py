"""The weather of a listener's days: what is known of it, and fetching what is not."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from undersong.app.weather.service import AFTER_FAILURE_S, HURRIED_S, PATIENT_S, Caller
from undersong.connect.open_meteo import CREDIT, calls, replies
from undersong.connect.open_meteo.calls import UnavailableError
from undersong.domain.clock import local_time, utc_offset_s
from undersong.domain.place import Place, Stay, itinerary, place_on
from undersong.domain.weather import Weather, date_of, day_of
from undersong.store import stamps
from undersong.store.database import Database
from undersong.store.weather import cache, places, tables

__all__ = ["CREDIT", "known", "refresh"]

OnProgress = Callable[[int, int], object]
"""Told the past days fetched so far, and their number in all."""

FRESH_S = 3_600
"""Open-Meteo's quickest models run once an hour."""

_DAYS_A_CALL = 366
_BRIDGED_DAYS = 90
"""A shorter silence is fetched with the days around it, so a sparse history takes few calls."""
_HISTORIES_BEGIN = date(2002, 1, 1)
"""The year of the first scrobbles."""


def known(database: Database, profile: str, today: date | None = None) -> Weather:
    """All that is stored, with no call. With a place set, today has a row even if it is empty."""
    today = today or local_time().date()
    with database.read() as db:
        route = itinerary(places.stays(db, profile))
        fetched = [cache.days(db, stay) for stay in route]
        imported = tables.imported(db, profile)
    # For one who has crossed the equator, a day's season needs its latitude, weather or not.
    has_crossed = len({stay.place.latitude < 0 for stay in route}) > 1
    first = _HISTORIES_BEGIN if has_crossed else today
    days = np.arange(day_of(first), day_of(today) + 1) if route else np.zeros(0, np.int64)
    weather = Weather.layered(Weather(days, {}, np.full(len(days), np.nan)), *fetched, imported)
    for stay in route:
        weather.latitude[_within(weather.days, stay)] = stay.place.latitude
    return weather


def refresh(
    database: Database,
    profile: str,
    now: datetime,
    *,
    past: bool,
    insistent: bool = False,
    on_progress: OnProgress | None = None,
) -> str | None:
    """Fetch today's forecast if it is stale, and with `past`, the history's missing days.

    Gives a sentence if anything had to be done without, the same one for as long as that lasts.
    With neither `past` nor `insistent`, music is waiting, so it gives up within a second.
    """
    with database.read() as db:
        stays = places.stays(db, profile)
    caller = Caller(database, now, PATIENT_S if past or insistent else HURRIED_S, insistent)
    here = place_on(stays, now.date())
    of_today = _refresh_today(caller, profile, here) if here else None
    if not (past and stays):
        return of_today
    try:
        of_past = _refresh_past(caller, profile, stays, on_progress)
    except UnavailableError as error:
        of_past = f"{error}, so some past days go by their season until they can be fetched."
    return of_today or of_past


def _refresh_today(caller: Caller, profile: str, place: Place) -> str | None:
    today = Stay(place, caller.now.date(), caller.now.date())
    with caller.database.read() as db:
        fetched, was_cached = cache.forecast(db, place), len(cache.days(db, today)) > 0
    age_s = abs(caller.now.timestamp() - fetched.at) if fetched else np.inf
    if age_s < FRESH_S and was_cached:
        return None
    reason = "Open-Meteo's reply has a gap for today"
    try:
        is_due = age_s >= AFTER_FAILURE_S or caller.insistent
        if is_due and day_of(today.first) in _fetch_forecast(caller, place).days:
            return None
    except UnavailableError as error:
        reason = str(error)
    with caller.database.read() as db:
        if day_of(today.first) in tables.imported(db, profile).days:
            return None
    standby = "an earlier forecast" if was_cached else "the season"
    return f"{reason}, so {standby} stands in for today's weather."


def _fetch_forecast(caller: Caller, place: Place) -> Weather:
    weather, current = caller.ask(
        calls.forecast(place), lambda reply: (replies.days(reply), replies.current(reply))
    )
    with caller.database.write(durable=False) as db:
        cache.add_days(db, place, weather, settled=False)
        cache.note_forecast(db, place, caller.now, current)
    return weather


def _refresh_past(
    caller: Caller, profile: str, stays: list[Stay], on_progress: OnProgress | None
) -> str | None:
    database, now = caller.database, caller.now
    with database.read() as db:
        # Going through a long history takes a moment, so it is done once for each state of things.
        state = repr((now.date(), stamps.read(db).journal, stays))
        if cache.has_past(db, profile, state) and not caller.insistent:
            return None
        heard = cache.days_heard(db, profile, utc_offset_s(now) or 0)
        wanted = np.setdiff1d(heard, tables.imported(db, profile).days)
        archived = now.date() - timedelta(calls.LAG_DAYS + 1)
        lacking = {stay: _lacking(db, stay, wanted, archived) for stay in itinerary(stays)}
        # Today's place has its last week from the forecast. One that was just left needs its own.
        just_left = {
            stay.place
            for stay in lacking
            if stay.last < now.date()
            and len(np.setdiff1d(_between(wanted, stay, archived), cache.days(db, stay).days))
        }
    for place in just_left:
        _fetch_forecast(caller, place)
    total, done, gaps = sum(map(len, lacking.values())), 0, 0
    for stay, days in reversed(lacking.items()):
        for run in _runs(days):
            if on_progress:
                on_progress(done, total)
            call = calls.archive(stay.place, date_of(run[0]), date_of(run[-1]))
            weather = caller.ask(call, replies.days)
            with database.write(durable=False) as db:
                cache.add_days(db, stay.place, weather, settled=True)
            done, gaps = done + len(run), gaps + len(np.setdiff1d(run, weather.days))
    with database.write(durable=False) as db:
        cache.note_past(db, profile, state)
    if gaps:
        return f"Open-Meteo lacks {gaps:,} of your past days, so those go by their season."
    return None


def _lacking(
    db: Connection, stay: Stay, wanted: NDArray[np.int64], archived: date
) -> NDArray[np.int64]:
    """The stay's wanted days that the archive has by now, and the cache has not."""
    span = replace(stay, first=max(stay.first, calls.ARCHIVE_BEGINS), last=min(stay.last, archived))
    return np.setdiff1d(wanted[_within(wanted, span)], cache.days(db, span, settled=True).days)


def _between(days: NDArray[np.int64], stay: Stay, archived: date) -> NDArray[np.int64]:
    """The stay's days that are too late for the archive."""
    return days[_within(days, stay) & (days > day_of(archived))]


def _within(days: NDArray[np.int64], stay: Stay) -> NDArray[np.bool_]:
    return (day_of(stay.first) <= days) & (days <= day_of(stay.last))


def _runs(days: NDArray[np.int64]) -> Iterator[list[int]]:
    """Rising days in groups of one call each, the latest group first."""
    run: list[int] = []
    for day in days[::-1].tolist():
        if run and (run[-1] - day > _BRIDGED_DAYS or run[0] - day >= _DAYS_A_CALL):
            yield run[::-1]
            run = []
        run.append(day)
    if run:
        yield run[::-1]
