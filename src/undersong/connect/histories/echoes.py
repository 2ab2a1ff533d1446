"""Finding the plays that two sources both recorded, each by its own clock and spelling."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, groupby
from operator import attrgetter
from sys import intern
from typing import NamedTuple

from undersong.connect.histories.sources import Source
from undersong.names.songs import loosest, song_key

# A service's layouts differ by no more than dropping the seconds.
_ROUNDING_S = 60
# A scrobble has a play's start and Spotify its end, with perhaps a pause between them.
_PAUSE_S = 300
_HALF_DAY_S = 43_200


class _Play(NamedTuple):
    at: float
    number: int
    heard_s: float
    batch: str
    spelling: str


def find_echoes(
    plays: Iterable[tuple[int, str, str, float, str, str, float | None]], usual_offset_s: float
) -> Iterator[tuple[int, int]]:
    """The number of each echo with that of its original, which is the record that tells more.

    A play is its number, batch, source, time, artist, title and seconds heard. Between two sources
    it has at most one partner, so a song on repeat keeps its count.
    """

    @cache
    def names(artist: str, title: str) -> tuple[str, str]:
        return loosest(song_key(artist, title)), f"{artist}\t{title}"

    songs: dict[str, dict[str, list[_Play]]] = defaultdict(lambda: defaultdict(list))
    for number, batch, source, at, artist, title, heard_s in plays:
        song, spelling = names(artist, title)
        songs[song][intern(source)].append(_Play(at, number, heard_s or 0, intern(batch), spelling))
    order = list(Source)
    for by_source in songs.values():
        found = [(source, sorted(by_source[source])) for source in order if source in by_source]
        for source, own in found:
            yield from _exported_again(source, own)
        for (better, originals), (worse, echoes) in combinations(found, 2):
            if (slack_s := _slack_s(better, worse, usual_offset_s)) is not None:
                yield from _paired(echoes, originals, slack_s, better.service != worse.service)


def _slack_s(one: Source, other: Source, usual_offset_s: float) -> float | None:
    """How far apart their records of one play may be, or None if they never share one."""
    if Source.CHART in (one, other):
        return None
    if one.is_player and other.is_player and one.service != other.service:
        return None
    if one.has_only_days or other.has_only_days:
        # A date stands at noon, and may be the listener's or that of UTC.
        return _HALF_DAY_S + (
            0 if one.has_only_days == other.has_only_days else abs(usual_offset_s)
        )
    return _ROUNDING_S if one.service == other.service else _PAUSE_S


def _paired(
    echoes: list[_Play], originals: list[_Play], slack_s: float, from_start: bool
) -> Iterator[tuple[int, int]]:
    """Both are in time order. With `from_start`, an echo may be as early as the music's start."""
    place = 0
    for original in originals:
        earliest = original.at - slack_s - from_start * original.heard_s
        while place < len(echoes) and echoes[place].at < earliest:
            place += 1
        if place < len(echoes) and echoes[place].at <= original.at + slack_s:
            yield echoes[place].number, original.number
            place += 1


def _exported_again(source: Source, plays: list[_Play]) -> Iterator[tuple[int, int]]:
    """Between two exports, a service may rename a song or fill in how a play ended."""
    for _, together in groupby(plays, attrgetter("at")):
        first, *later = together
        if not later:
            continue
        originals = [p for p in (first, *later) if p.batch == first.batch]
        # On one date, the same spelling again is one more play.
        again = [
            play
            for play in later
            if play.batch != first.batch
            and not (source.has_only_days and any(play.spelling == p.spelling for p in originals))
        ]
        yield from _paired(again, originals, 0, from_start=False)
