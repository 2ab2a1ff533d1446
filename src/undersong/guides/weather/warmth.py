"""Whether a day is as warm as those on which a song has played.

This compares all of a song's days, so it cannot tell the temperature from the season, or from when
the song was current. It needs no proof, though: the history's own days decide what it is worth.
"""

import numpy as np

from undersong.domain.arrays import Floats
from undersong.domain.catalog import Column, Rows
from undersong.domain.weather import Variable, Weather
from undersong.guides.weather import days
from undersong.guides.weather.habit import Habit
from undersong.guides.weather.plays import Dates

# A song is taken to have played on this many average days as well.
_AVERAGE_DAYS = 8
# The days of a few weeks differ by about 3 °C, and must not be taken for the whole range.
_LEAST_VARIANCE = 9.0
_MOST = 2.0


class Warmth:
    def __init__(self, habit: Habit, weather: Weather) -> None:
        self._habit, self._weather = habit, weather
        temps = self._temps(habit.plays.dates)
        powers = np.nan_to_num([np.isfinite(temps), temps, temps**2])
        self._by_day, self._by_entry = _so_far(powers), _so_far(powers[:2, habit.plays.day])

    def log_lift(self, song: Rows, date: Dates) -> Column:
        """How much likelier each song is at its date's temperature, by the days before that date.

        Where temperatures are normal and the log rate is linear in them, its slope is the shift in
        their mean over their variance. It is zero where the temperature is not known.
        """
        day = self._habit.plays.dates.searchsorted(date)
        seen, total, squares = self._by_day[:, day]
        usual = total / np.maximum(seen, 1)
        variance = squares / np.maximum(seen, 1) - usual**2
        first, end = self._habit.entries(song, day)
        played, warmth = self._by_entry.take(end, axis=1) - self._by_entry.take(first, axis=1)
        slope = (warmth - played * usual) / (played + _AVERAGE_DAYS) / (variance + _LEAST_VARIANCE)
        lift = slope * (self._temps(date) - usual) - slope**2 * variance / 2
        return np.asarray(np.clip(np.nan_to_num(lift), -_MOST, _MOST), np.float32)

    def _temps(self, dates: Dates) -> Floats:
        return days.column(days.on(self._weather, dates), Variable.TEMP_C)


def _so_far(values: Floats) -> Floats:
    """(sums, 1 + n) running totals of (sums, n), from zero."""
    return np.pad(values.cumsum(axis=1), ((0, 0), (1, 0)))
