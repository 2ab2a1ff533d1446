"""The tables of a city's plays and weather, as each study takes them."""

import argparse
from pathlib import Path

import numpy as np
from scipy import stats

from undersong.app.weather import record
from undersong.connect.weather_tables import read_weather
from undersong.guides.weather import days
from undersong.guides.weather.split import Split


def parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("plays", type=Path)
    parser.add_argument("weather", type=Path)
    parser.add_argument(
        "--development",
        action="store_true",
        help="leave out the last fifth of the days, so that tuning never sees them",
    )
    return parser


def load(arguments):
    """The plays of the days that have weather, and the weather."""
    plays, weather = (
        record.of_table(arguments.plays, None)[0].plays,
        read_weather(arguments.weather),
    )
    plays = plays.on(days.known(days.on(weather, plays.dates)))
    if arguments.development:
        split = Split.of(plays, weather, by_time=True)
        plays = split.known_at(split.tested[0])
    return plays, weather


def interval(differences, block=14):
    """Half the 95% interval of a mean over days, from fortnights, since days go in runs."""
    means = [part.mean() for part in np.array_split(differences, len(differences) // block)]
    return stats.t.ppf(0.975, len(means) - 1) * stats.sem(means)
