"""Which songs were played on which days: all that any weather model knows of a listener."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from undersong.domain.catalog import Column, Mask, Rows

Dates = NDArray[np.int64]
"""Days since 1970."""


@dataclass(frozen=True, eq=False)
class Plays:
    """One entry for each day of each song, ordered by song and then by day."""

    song: Rows
    day: Rows
    """A place in `dates`. Time is told in days of listening, so a holiday forgets nothing."""
    times: Rows
    """How often the song played that day."""
    dates: Dates
    """The days on which anything played, rising."""
    artist: Rows
    """For every song, whether it was played or not."""

    @classmethod
    def of(cls, dates: Dates, songs: Rows, artist: Rows) -> Self:
        """From the date and song of each play, in any order."""
        first = dates.min() if len(dates) else 0
        heard = np.bincount(dates - first) > 0
        day = (np.cumsum(heard) - 1)[dates - first]
        return cls._tallied(songs, day, np.flatnonzero(heard) + first, artist)

    @classmethod
    def _tallied(cls, song: Rows, day: Rows, dates: Dates, artist: Rows) -> Self:
        bits = len(dates).bit_length()
        keys = np.sort(song << bits | day)
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        times, keys = np.diff(starts, append=len(keys)), keys[starts]
        return cls(keys >> bits, keys & (1 << bits) - 1, times, dates, artist)

    @cached_property
    def counts(self) -> Rows:
        """On how many days each song played."""
        return np.bincount(self.song, minlength=len(self.artist))

    @cached_property
    def of_artists(self) -> Self:
        return self.grouped(np.arange(len(self.artist)), self.artist)

    def grouped(self, songs: Rows, groups: Rows) -> Self:
        """With the groups in place of the songs paired with them, so that an album counts once."""
        entries, every = self._entries(songs), np.arange(groups.max(initial=-1) + 1)
        group = np.repeat(groups, self.counts[songs])
        return self._tallied(group, self.day[entries], self.dates, every)

    def on(self, days: Mask) -> Self:
        """Without a trace of what played on the other days."""
        if days.all():
            return self
        kept, place = days[self.day], np.cumsum(days) - 1
        song, day, times = self.song[kept], place[self.day[kept]], self.times[kept]
        return replace(self, song=song, day=day, times=times, dates=self.dates[days])

    def most_played(self, most: int, least_days: int = 1) -> Rows:
        """Songs, with the most played first."""
        songs = np.flatnonzero(self.counts >= least_days)
        return songs[np.argsort(-self.counts[songs], kind="stable")[:most]]

    def table(self, songs: Rows, *, times: bool = False) -> Column:
        """(days, songs): 1 where the song played, or else how often."""
        entries = self._entries(songs)
        table = np.zeros((len(self.dates), len(songs)), np.float32)
        columns = np.repeat(np.arange(len(songs)), self.counts[songs])
        table[self.day[entries], columns] = self.times[entries] if times else 1
        return table

    def _entries(self, songs: Rows) -> Rows:
        """Those of each of these songs in turn."""
        counts, ends = self.counts[songs], np.cumsum(self.counts)[songs]
        return np.asarray(np.arange(counts.sum()) + np.repeat(ends - np.cumsum(counts), counts))
