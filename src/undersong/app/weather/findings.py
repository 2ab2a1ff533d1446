"""The weather report's figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice

import numpy as np

from undersong.app import shelf
from undersong.app.library import Library
from undersong.app.weather import groups, record, supply
from undersong.domain.catalog import Catalog, Column
from undersong.domain.track import Track
from undersong.domain.weather import day_of
from undersong.guides.weather import days, tables, verdict
from undersong.guides.weather.events import EVENTS, events
from undersong.guides.weather.indices import Floats
from undersong.guides.weather.listener import Listener

_SUGGESTED_KINDS = "rain", "snow", "sunny", "hot", "cold"
_SUGGESTIONS = 3


@dataclass(frozen=True, slots=True)
class Tie:
    """A `verdict.Tie` with its subject's name."""

    name: str
    event: str
    ratio: float
    low: float
    high: float
    index: float | None


@dataclass(frozen=True, slots=True)
class Suggestion:
    kind: str
    artists: list[str]
    genres: list[str]
    source: str
    """Which had more to say: "history" or "prior"."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Findings:
    """Each is empty or None while there is too little to go on."""

    days: int
    """With both plays and weather."""
    event_days: dict[str, int]
    """For each event that the weather tells of."""
    suggested: list[Suggestion]
    credit: str | None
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


def find(library: Library, profile: str, now: datetime) -> Findings:
    database = library.database
    own, catalog = record.own_hearings(database, profile, now), shelf.load_catalog(database)
    weather = supply.known(database, profile, now.date())
    heard = record.of_listener(database, profile, own, catalog)
    heard = replace(heard, plays=heard.plays.on(days.known(days.on(weather, heard.plays.dates))))
    happened = events(days.on(weather, heard.plays.dates), weather)

    def track(row: int) -> Track | None:
        return next(iter(shelf.copies(database, catalog.ids[row])), None)

    artists, genres = groups.artists(catalog, track), groups.genres(catalog, track)
    has_place = np.isfinite(weather.latitude).any()
    found = Findings(
        days=len(happened),
        event_days={
            event: int(np.nansum(column))
            for event, column in zip(EVENTS, happened.T, strict=True)
            if np.isfinite(column).any()
        },
        suggested=_suggest(
            Listener(own, catalog, weather), catalog, day_of(now), [artists, genres]
        ),
        credit=supply.CREDIT if has_place and len(happened) else None,
    )
    if found.days < verdict.FEWEST_DAYS:
        return found
    found = replace(found, **tables.of_paper(heard.plays, weather, heard.label)._asdict())
    return _judged(found, heard, happened, genres)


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


def _suggest(
    listener: Listener, catalog: Catalog, today: int, families: Sequence[groups.Groups]
) -> list[Suggestion]:
    def best(score: Column, family: groups.Groups) -> list[str]:
        playable = catalog.playable[family.row]
        group, above = family.group[playable], score - score[catalog.playable].mean()
        # As if each had two average tracks more, so that one fitting track does not outrank ten.
        mean = np.bincount(group, above[family.row[playable]]) / (np.bincount(group) + 2)
        names = (family.name(x) for x in np.argsort(-mean)[: 10 * _SUGGESTIONS] if mean[x] > 0)
        return list(islice(filter(None, names), _SUGGESTIONS))

    suggestions = []
    for kind in _SUGGESTED_KINDS if catalog.playable.any() else ():
        own, prior, _ = listener.in_kind(kind, today)
        score = own + prior
        artists, genres = (best(score, family) for family in families)
        top = np.argsort(-score)[: len(score) // 20 + 1]
        source = "history" if own[top].sum() > prior[top].sum() else "prior"
        if artists or genres:
            suggestions.append(Suggestion(kind, artists, genres, source))
    return suggestions
