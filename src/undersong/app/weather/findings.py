"""The weather report's figures."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np

from undersong.app import copies
from undersong.app.library import Library
from undersong.app.report import Conduct, Experiment, here
from undersong.app.weather import groups, record, supply
from undersong.app.weather.suggestions import Suggestion, suggest
from undersong.domain.arrays import Floats
from undersong.domain.clock import utc_offset_s
from undersong.domain.track import Track
from undersong.domain.weather import Weather, day_of
from undersong.guides.weather import days, tables, verdict
from undersong.guides.weather.events import EVENTS, events
from undersong.guides.weather.hearings import Hearings
from undersong.guides.weather.listener import Listener
from undersong.guides.weather.plays import Dates
from undersong.store import stamps

AWAITED = {"suggested": "Artists and genres to try"}

# For this many tracks and plays together, the suggestions take some tens of milliseconds.
_QUICKLY_FITTED = 20_000


@dataclass(frozen=True, slots=True)
class Tie:
    """A `verdict.Tie` with its subject's name."""

    name: str
    event: str
    ratio: float
    low: float
    high: float
    index: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Findings:
    """Each is empty or None while there is too little to go on."""

    days: int
    """With both plays and weather."""
    event_days: dict[str, int]
    """For each event that the weather tells of."""
    credit: str | None
    suggested: list[Suggestion] = field(default_factory=list)
    answer: bool | None = None
    """Whether the weather changes what is played."""
    p: float | None = None
    rain: list[Tie] = field(default_factory=list)
    snow: list[Tie] = field(default_factory=list)
    songs: list[Tie] = field(default_factory=list)
    """The other songs that answer to the weather, each by its clearest event."""
    artists: list[Tie] = field(default_factory=list)
    genres: list[Tie] = field(default_factory=list)
    clusters: list[tables.Cluster] = field(default_factory=list)
    factors: list[tables.Factor] = field(default_factory=list)
    months: list[tables.Month] = field(default_factory=list)
    alphas: list[tables.Alpha] = field(default_factory=list)


def find(library: Library, now: datetime, conduct: Conduct = here) -> Findings:
    """Of whole days, so that no listen of today's calls for the experiment again."""
    database, profile, offset_s = library.database, library.profile, utc_offset_s(now) or 0
    with database.read() as db:
        stamp = stamps.read(db, profile)
    played = _whole_days(library, now).date
    found = _tally(played, weather := supply.known(database, profile, now.date()))
    if found.days < verdict.FEWEST_DAYS and len(played) + len(library.catalog()) < _QUICKLY_FITTED:
        conduct = here
    sky = weather.days.tobytes(), weather.grid().tobytes(), weather.latitude.tobytes()
    basis = now.date(), offset_s, stamp.journal, stamp.library, len(played), sky
    return conduct(Experiment(_tested, basis, AWAITED), library, now) or found


def _whole_days(library: Library, now: datetime) -> Hearings:
    own = record.own_hearings(library.database, library.profile, now)
    over = own.date != day_of(now)
    return Hearings(own.track[over], own.date[over])


def _tally(played: Dates, weather: Weather) -> Findings:
    dates = np.unique(played)
    happened = events(days.on(weather, dates[days.known(days.on(weather, dates))]), weather)
    has_place = np.isfinite(weather.latitude).any()
    return Findings(
        days=len(happened),
        event_days={
            event: int(np.nansum(column))
            for event, column in zip(EVENTS, happened.T, strict=True)
            if np.isfinite(column).any()
        },
        credit=supply.CREDIT if has_place and len(happened) else None,
    )


def _tested(library: Library, now: datetime) -> Findings:
    database, profile = library.database, library.profile
    own, catalog = _whole_days(library, now), library.catalog()
    weather = supply.known(database, profile, now.date())

    def track(row: int) -> Track | None:
        return copies.nearest(database, catalog.ids[row])

    artists, genres = groups.artists(catalog, track), groups.genres(catalog, track)
    suggested = suggest(Listener(own, catalog, weather), catalog, day_of(now), [artists, genres])
    found = replace(_tally(own.date, weather), suggested=suggested)
    if found.days < verdict.FEWEST_DAYS:
        return found
    heard = record.of_listener(database, profile, own, catalog)
    heard = replace(heard, plays=heard.plays.on(days.known(days.on(weather, heard.plays.dates))))
    found = replace(found, **tables.of_paper(heard.plays, weather, heard.label)._asdict())
    return _judged(found, heard, events(days.on(weather, heard.plays.dates), weather), genres)


def _judged(
    found: Findings, heard: record.Record, happened: Floats, genres: groups.Groups
) -> Findings:
    plays = heard.plays
    by_genre = plays.grouped(*genres.of(heard.rows))
    families = {"songs": plays, "artists": plays.of_artists, "genres": by_genre}
    judged = verdict.judge(families, happened, heard.sound)

    def artist(number: int) -> str | None:
        songs = np.flatnonzero(plays.artist == number)
        return heard.names[int(songs[plays.counts[songs].argmax()])][0]

    def named(ties: list[verdict.Tie], name: Callable[[int], str | None]) -> list[Tie]:
        told = ((name(x.subject), x) for x in ties)
        return [Tie(y, x.event, x.ratio, x.low, x.high, x.index) for y, x in told if y]

    songs = judged.ties["songs"]
    rain, snow = ([x for x in songs if x.event == y and x.ratio > 1] for y in ("rain", "snow"))
    listed = {tie.subject for tie in rain + snow}
    return replace(
        found,
        answer=judged.p <= verdict.LEVEL,
        p=judged.p,
        rain=named(rain, heard.label),
        snow=named(snow, heard.label),
        songs=named(_clearest([x for x in songs if x.subject not in listed]), heard.label),
        artists=named(_clearest(judged.ties["artists"]), artist),
        genres=named(_clearest(judged.ties["genres"]), genres.name),
    )


def _clearest(ties: list[verdict.Tie]) -> list[verdict.Tie]:
    """One tie a subject, since a song that shuns the rain also seems to love the sun."""
    first: dict[int, verdict.Tie] = {}
    return [tie for tie in ties if first.setdefault(tie.subject, tie) is tie]
