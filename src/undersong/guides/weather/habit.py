"""What a song's past, and its artist's, say of a coming day.

A chart repeats yesterday, a radio station the last fortnight, and a listener perhaps last December.
So the past is told over many windows, and each history decides how much they count.
"""

import numpy as np

from undersong.domain.catalog import Column, Mask, Rows
from undersong.guides.weather.days import YEAR
from undersong.guides.weather.plays import Dates, Plays

# In days of listening.
_WINDOWS = np.array([1, 2, 4, 7, 14, 28, 84, 365])[:, None]
_ARTIST_WINDOWS = np.array([3, 28])[:, None]
_TWO_DAYS, _FORTNIGHT, _MONTH, _QUARTER = 1, 4, 5, 6

# In days of the calendar: the same weekday, and the month around the same date.
_WEEKS_AGO = 7 * np.arange(1, 5)[:, None]
_YEARS_AGO = np.round(YEAR * np.arange(1, 4)).astype(int)[:, None]
_SEASON_REACH = 15


class _Index:
    """Finds a song's day among the entries by binary search."""

    def __init__(self, plays: Plays) -> None:
        self._stride = len(plays.dates) + 1
        self.keys = plays.song * self._stride + plays.day

    def before(self, song: Rows, day: Rows) -> Rows:
        """How many entries come before this day of this song."""
        return np.searchsorted(self.keys, song * self._stride + np.maximum(day, 0))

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

    def features(self, song: Rows, date: Dates) -> Column:
        """(n, features), each roughly from 0 to 1, for songs that played before their dates."""
        plays = self.plays
        day = np.searchsorted(plays.dates, date)
        end, starts = self._songs.before(song, day), self._songs.before(song, day - _WINDOWS)
        rates = (end - starts) / np.minimum(_WINDOWS, day)
        repeats = np.log1p(self._repeats[end] - self._repeats[starts[[_TWO_DAYS, _FORTNIGHT]]])
        # The share of its days that followed another: a chart's songs stay, and others flicker.
        runs = self._runs[end] - self._runs[starts[_QUARTER]]
        first, artist = self._first[song], plays.artist[song]
        kin = self._artists.before(artist, day) - self._artists.before(
            artist, day - _ARTIST_WINDOWS
        )
        told = [
            *np.sqrt(rates),
            *repeats / 2,
            (runs + 0.5) / (end - starts[_QUARTER] + 1),
            np.log(end - first) / 5,
            np.log(day - plays.day[first]) / 5,
            *np.sqrt(kin / np.minimum(_ARTIST_WINDOWS, day)),
            self._weekday(song, date, rates[_MONTH]),
            self._season(song, date),
        ]
        return np.array(told, np.float32).T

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


def rule_of_thumb(features: Column) -> Column:
    """Log odds to start from, so that a week of history is enough: what played lately will again.

    A song of every day gets nine chances in ten, and one of no day, one in a hundred.
    """
    return np.asarray(7 * features[:, : len(_WINDOWS)].mean(axis=1) - 4.7)
