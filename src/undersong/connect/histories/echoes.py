"""Finding the plays that two sources both recorded, each by its own clock and spelling."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, groupby
from operator import itemgetter
from sys import intern

from undersong.connect.histories.sources import Source
from undersong.names.songs import loosest, song_key

# A service's layouts differ by no more than dropping the seconds.
_ROUNDING_S = 60
# A scrobble has a play's start and Spotify its end, with perhaps a pause between them.
_PAUSE_S = 300
_HALF_DAY_S = 43_200


_Play = tuple[float, int, float, str, str]
"""Its time, number, seconds heard, batch and spelling. The garbage collector passes over plain
tuples, and would go through a million named ones again and again."""
_time, _batch, _spelling = itemgetter(0), itemgetter(3), itemgetter(4)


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

    by_source: dict[str, dict[str, list[_Play]]] = defaultdict(lambda: defaultdict(list))
    batches = defaultdict(set)
    for number, batch, source, at, artist, title, heard_s in plays:
        song, spelling = names(artist, title)
        by_source[source][song].append((at, number, heard_s or 0, intern(batch), spelling))
        batches[source].add(batch)
    sources = [source for source in Source if source in by_source]
    for source in sources:
        for own in by_source[source].values():
            own.sort()
            if len(batches[source]) > 1:
                yield from _exported_again(source, own)
    for better, worse in combinations(sources, 2):
        if (slack_s := _slack_s(better, worse, usual_offset_s)) is not None:
            originals, from_start = by_source[better], better.service != worse.service
            for song, echoes in by_source[worse].items():
                yield from _paired(echoes, originals.get(song, []), slack_s, from_start)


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
    for at, number, heard_s, _, _ in originals:
        earliest = at - slack_s - from_start * heard_s
        while place < len(echoes) and echoes[place][0] < earliest:
            place += 1
        if place < len(echoes) and echoes[place][0] <= at + slack_s:
            yield echoes[place][1], number
            place += 1


def _exported_again(source: Source, plays: list[_Play]) -> Iterator[tuple[int, int]]:
    """Between two exports, a service may rename a song or fill in how a play ended."""
    for _, group in groupby(plays, _time):
        if len(together := list(group)) == 1:
            continue
        originals = [play for play in together if _batch(play) == _batch(together[0])]
        # On one date, the same spelling again is one more play.
        spelt = set(map(_spelling, originals)) if source.has_only_days else set()
        again = [
            x for x in together if _batch(x) != _batch(originals[0]) and _spelling(x) not in spelt
        ]
        yield from _paired(again, originals, 0, from_start=False)
