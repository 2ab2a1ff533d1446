"""Carrying a measure from one scale to another by rank.

Two instruments that order things alike agree on normal scores, whatever their units.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

LIMIT = 2.5
"""No score lies further from zero. Beyond it, a thousand samples say too little."""

_SCORES = np.linspace(-LIMIT, LIMIT, 21)


def knots(population: ArrayLike) -> NDArray[np.float64]:
    """The quantiles that stand for a population in `normal_scores`. NaN is left out."""
    shares = [math.erfc(-score / math.sqrt(2)) / 2 for score in _SCORES]
    return np.asarray(np.nanquantile(np.asarray(population, float), shares))


def normal_scores(values: ArrayLike, knots: ArrayLike) -> NDArray[np.float32]:
    """The standard normal value that has each value's rank in the population of these `knots`.

    The median gives 0, and so does NaN. Values that tie share the mean of their scores.
    """
    distinct, which = np.unique(knots, return_inverse=True)
    shared = np.bincount(which, _SCORES) / np.bincount(which)
    return np.asarray(np.nan_to_num(np.interp(np.asarray(values), distinct, shared)), np.float32)
