"""What a song's past, and its artist's, say of a coming day.

A chart repeats yesterday, a radio station the last fortnight, and a listener perhaps last December.
So the past is told over many windows, and each history decides how much they count.
"""

from typing import NamedTuple

import numpy as np

from undersong.domain.catalog import Column, Mask, Rows
from undersong.guides.weather.days import YEAR
from undersong.guides.weather.plays import Dates, Plays

WINDOWS = np.array([1, 2, 4, 7, 14, 28, 84, 1461])[:, None]
"""In days of listening."""
DAY, TWO_DAYS, FOUR_DAYS, WEEK, FORTNIGHT, MONTH, QUARTER, YEARS = range(len(WINDOWS))
_ARTIST_WINDOWS = np.array([3, 28])[:, None]

# In days of the calendar: the same weekday, and the two months around the same date.
_WEEKS_AGO = 7 * np.arange(1, 5)[:, None]
_YEARS_AGO = np.round(YEAR * np.arange(1, 4)).astype(int)[:, None]
_SEASON_REACH = 30


class Past(NamedTuple):
    """Of n pairs of a song and a day. Everything is roughly from 0 to 1."""

    rates: Column
    """(`WINDOWS`, n): the share of each window's days on which the song played."""
    nature: Column
    """(2, n): the share of its days that followed another, and its age."""
    rest: Column
    """(features, n): repeats within a day, all its days, its artist, the weekday and the season."""


class _Index:
    """Finds a song's day among the entries by binary search."""

    def __init__(self, plays: Plays) -> None:
        self._stride = len(plays.dates) + 1
        self.keys = plays.song * self._stride + plays.day

    def before(self, song: Rows, day: Rows) -> Rows:
        """How many entries come before this day of this song."""
        wanted = song * self._stride + np.maximum(day, 0)
        # One song's days in turn take the same path through the keys, which is then in the cache.
        return np.asarray(self.keys.searchsorted(wanted.T).T, order="C")

    def holds(self, song: Rows, day: Rows) -> Mask:
        found = self.keys.take(self.before(song, day), mode="clip")
        return np.asarray(found == song * self._stride + day)


class Habit:
    """Answers for any song and date from the days before that date alone."""

    def __init__(self, plays: Plays) -> None:
        self.plays = plays
        self._songs, self._artists = _Index(plays), _Index(plays.of_artists)
        self._first = np.cumsum(plays.counts) - plays.counts
        self._repeats = np.r_[0, np.cumsum(plays.times - 1)]
        self._runs = np.r_[0, 0, np.cumsum(np.diff(self._songs.keys) == 1)]

    def played(self, song: Rows, day: Rows) -> Mask:
        return self._songs.holds(song, day)

    def entries(self, song: Rows, day: Rows) -> tuple[Rows, Rows]:
        """Where each song's entries in the plays begin, and where those before its day end."""
        return self._first[song], self._songs.before(song, day)

    def current(self, date: int, most: int) -> Rows:
        """The songs that have played most before this date, and most lately, in rising order."""
        plays = self.plays
        age = np.searchsorted(plays.dates, date) - np.arange(len(plays.dates))
        weight = (age > 0) / (np.abs(age) + 7)
        standing = np.bincount(plays.song, weight[plays.day], len(plays.artist))
        songs = np.flatnonzero(standing)
        if len(songs) > most:
            songs = np.sort(songs[np.argpartition(-standing[songs], most)[:most]])
        return songs

    def past(self, song: Rows, date: Dates) -> Past:
        """For songs that played before their dates. One date may stand for all."""
        plays, songs, artists = self.plays, self._songs, self._artists
        day, artist = plays.dates.searchsorted(date), plays.artist[song]
        (first, end), starts = self.entries(song, day), songs.before(song, day - WINDOWS)
        rates = (end - starts) / np.minimum(WINDOWS, day)
        runs = self._runs[end] - self._runs[starts[QUARTER]]
        nature = (runs + 0.5) / (end - starts[QUARTER] + 1), np.log(day - plays.day[first]) / 5
        kin = artists.before(artist, day) - artists.before(artist, day - _ARTIST_WINDOWS)
        rest = (
            *np.log1p(self._repeats[end] - self._repeats[starts[[TWO_DAYS, FORTNIGHT]]]) / 2,
            np.log(end - first) / 5,
            *np.sqrt(kin / np.minimum(_ARTIST_WINDOWS, day)),
            self._weekday(song, date, rates[MONTH]),
            self._season(song, date),
        )
        return Past(*(np.array(part, np.float32) for part in (rates, nature, rest)))

    def _weekday(self, song: Rows, date: Dates, usual: Column) -> Column:
        """A half, plus how much more than usual the song has played on this day of the week."""
        dates = self.plays.dates
        day = np.searchsorted(dates, date - _WEEKS_AGO)
        listened = dates.take(day, mode="clip") == date - _WEEKS_AGO
        played = (self.played(song, day) & listened).sum(axis=0)
        return np.asarray(0.5 + (played + usual) / (listened.sum(axis=0) + 1) - usual)

    def _season(self, song: Rows, date: Dates) -> Column:
        """The root of the song's rate at this time of earlier years."""
        then = date - _YEARS_AGO
        start, end = np.searchsorted(self.plays.dates, [then - _SEASON_REACH, then + _SEASON_REACH])
        played = (self._songs.before(song, end) - self._songs.before(song, start)).sum(axis=0)
        return np.asarray(np.sqrt(played / np.maximum((end - start).sum(axis=0), 1)))
