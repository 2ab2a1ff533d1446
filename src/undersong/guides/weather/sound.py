"""How the weather shifts the sound of what is played, which reaches tracks that never were."""

from typing import NamedTuple

import numpy as np

from undersong.domain.catalog import Catalog, Column
from undersong.guides.weather.contrast import Blocks
from undersong.guides.weather.plays import Plays

# Of the embedding's principal axes. Some hundreds of wet days can tell no more.
_AXES = 5
# Enough tracks to find those axes.
_SAMPLE = 4000
# A shift, in standard deviations, is slight, clear or strong, and nine times in ten there is none.
_SIZES = np.array([0.03, 0.1, 0.3])[:, None, None]
_ODDS = 1 / 9
_MOST_EVENTS = 3


class Leanings(NamedTuple):
    weights: Column
    """(events, traits): what a unit of each trait adds to a song's slope."""
    precision: Column
    """(events,): of one trait's estimated shift."""


def describe(catalog: Catalog, traits: Column) -> Column:
    """The (tracks, n) traits and the embedding's main axes, uncorrelated and of unit variance."""
    if not len(catalog):
        return traits
    step = len(catalog) // _SAMPLE + 1
    sample = np.nan_to_num(catalog.embedding[::step])
    sample = sample - sample.mean(axis=0)
    axes = np.linalg.eigh(sample.T @ sample)[1][:, -_AXES:]
    axes /= np.maximum((sample @ axes).std(axis=0), 1e-6)
    both = np.hstack([traits, np.nan_to_num(catalog.embedding @ axes)])
    both -= both[::step].mean(axis=0)
    # The ridge keeps traits that all but repeat each other from being blown up into noise.
    spread = both[::step].T @ both[::step] / len(sample) + 0.1 * np.eye(both.shape[1])
    return np.asarray(both @ np.linalg.inv(np.linalg.cholesky(spread)).T.astype(np.float32))


def daily(plays: Plays, sound: Column) -> Column:
    """(days, traits) means. A day is one observation, since a whole album is one choice."""
    days = len(plays.dates)
    totals = [np.bincount(plays.day, trait[plays.song], days) for trait in sound.T.copy()]
    return np.asarray(totals / np.bincount(plays.day, minlength=days), np.float32).T


def leanings(blocks: Blocks, means: Column) -> Leanings:
    """With uncorrelated traits, the shift in the `daily` sound is the slope of the log ratio."""
    spread = np.square(blocks.surprise).sum(axis=(0, 1))[:, None]
    told = spread > 1
    shift = blocks.excess(means) / np.maximum(spread, 1)
    variance = np.where(told, blocks.variance(means) / np.maximum(spread, 1) ** 2 + 1e-6, 1e6)

    weights = np.zeros_like(shift)
    untried = np.ones(len(shift), bool)
    # The clearest event goes first, and takes from the others what they only share with it.
    for _ in range(_MOST_EVENTS):
        left = shift - blocks.overlap @ weights
        kept = _SIZES**2 / (_SIZES**2 + variance)
        log_odds = 0.5 * (kept * left**2 / variance + np.log1p(-kept)).sum(axis=2)
        event = np.argmax(np.where(untried, log_odds.max(axis=0), -np.inf))
        logs = np.r_[0, log_odds[:, event] + np.log(_ODDS / len(_SIZES) / len(shift))]
        belief = np.exp(logs - np.logaddexp.reduce(logs))
        weights[event], untried[event] = belief[1:] @ kept[:, event] * left[event], False
    return Leanings(weights, np.asarray(1 / variance.mean(axis=1), np.float32))
