"""Whether a day is as warm as those on which a song has played.

This compares all of a song's days, so it cannot tell the temperature from the season, or from when
the song was current. It needs no proof, though: the history's own days decide what it is worth.
"""

import numpy as np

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


def log_lift(habit: Habit, weather: Weather, song: Rows, date: Dates) -> Column:
    """How much likelier each song is at its date's temperature, by the days before that date.

    Where temperatures are normal and the log rate is linear in them, its slope is the shift in
    their mean over their variance. It is zero where the temperature is not known.
    """
    dates = habit.plays.dates
    asked, place = np.unique(date, return_inverse=True)
    temps = days.column(days.on(weather, np.r_[dates, asked]), Variable.TEMP_C)
    past, today = temps[: len(dates)], temps[len(dates) :][place]
    if not np.isfinite(past).any():
        return np.zeros(len(song), np.float32)
    day = dates.searchsorted(date)
    powers = np.nan_to_num([np.isfinite(past), past, past**2])
    seen, total, squares = np.pad(powers.cumsum(axis=1), ((0, 0), (1, 0)))[:, day]
    usual = total / np.maximum(seen, 1)
    variance = squares / np.maximum(seen, 1) - usual**2
    played, warmth = (habit.total(daily, song, day) for daily in powers[:2])
    slope = (warmth - played * usual) / (played + _AVERAGE_DAYS) / (variance + _LEAST_VARIANCE)
    lift = slope * (today - usual) - slope**2 * variance / 2
    return np.asarray(np.clip(np.nan_to_num(lift), -_MOST, _MOST), np.float32)
