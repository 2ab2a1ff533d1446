"""Constructed weather, and logs of plays whose tie to it is known."""

import numpy as np

from tests.build import NOON
from undersong.domain.weather import Variable, Weather, day_of
from undersong.guides.weather import days
from undersong.guides.weather.events import events
from undersong.guides.weather.plays import Plays

TODAY = day_of(NOON)


def climate(count, seed=0, *, southern=False):
    """Temperature and rainfall, in seasons and spells, up to the day before `NOON`."""
    rng, dates = np.random.default_rng([seed, 7]), np.arange(TODAY - count, TODAY)
    spells = [np.convolve(rng.normal(size=count + 2), np.ones(3) / 3**0.5, "valid") for _ in "ab"]
    winter = np.cos(2 * np.pi * (dates - 18) / days.YEAR) * (-1 if southern else 1)
    values = {
        Variable.TEMP_C: 14 - 10 * winter + 3 * spells[0],
        Variable.PRECIP_MM: np.maximum(8 * (spells[1] - 0.4), 0),
    }
    return Weather(dates, values, np.full(count, np.nan))


def wet(weather):
    return weather.values[Variable.PRECIP_MM] > 0


def passing(count, songs, seed=0):
    """(days, songs) chances of songs that come and go, whatever the weather."""
    peak = np.random.default_rng([seed, 8]).uniform(-30, count + 30, songs)
    return 0.01 + 0.7 * np.exp(-0.5 * np.square((np.arange(count)[:, None] - peak) / 25))


def tenfold(favoured, songs, chance=0.6):
    """(days, songs) chances of songs that play ten times as often on the favoured days."""
    return np.tile(np.where(favoured, chance, chance / 10)[:, None], songs)


def log(weather, *chances, artist=None, seed=0):
    chances = np.hstack(chances)
    day, song = np.nonzero(np.random.default_rng([seed, 9]).random(chances.shape) < chances)
    artist = np.arange(chances.shape[1]) if artist is None else artist
    return Plays.of(weather.days[day], song, artist)


def happened(plays, weather):
    return events(days.on(weather, plays.dates), weather)
