"""What listens say about liking, on a scale on which a library's tracks are standard normal."""

from typing import NamedTuple

import numpy as np

from undersong.domain.catalog import Column, Mask
from undersong.domain.history import History
from undersong.domain.listen import Concentration, Outcome
from undersong.taste.reactions import Reaction, ended_as, generality, reactions_for_guides

EDGES = np.array([-1.1, -0.4, 0.4, 1.1], np.float32)
"""Between the five levels. In Gómez-Cañón and others' 2020 ratings, 28% are at the two ends."""

# Each pair is the liking that a listen points to, and its precision. Only a strong feeling breaks
# into concentration, so a press then says more, and doing nothing says less.
PRESS, _PRESS_CONCENTRATING = (1.8, 0.9), (2.1, 1.0)
_NOTHING, _NOTHING_CONCENTRATING = (0.0, 0.7), (0.0, 0.45)
# A whole track gives no occasion to press Keep, so it may be liked as well as not.
HEARD_WHOLE = (0.2, 0.3)
_RATING_STEP, _RATING_PRECISION = 0.85, 5.0
# Outside focus, a skip is more often about the moment than it is at work.
_OUTSIDE_FOCUS = 0.7

# By reaction, with a fifth for a track heard whole, and then by whether concentration was high.
_MEANINGS = np.array(
    [
        [(0, 0), (0, 0)],
        [(-liking, precision) for liking, precision in (PRESS, _PRESS_CONCENTRATING)],
        [_NOTHING, _NOTHING_CONCENTRATING],
        [PRESS, _PRESS_CONCENTRATING],
        [HEARD_WHOLE, HEARD_WHOLE],
    ],
    np.float32,
).reshape(-1, 2)


class Evidence(NamedTuple):
    """A row a listen."""

    liking: Column
    precision: Column
    """Zero for a listen that says nothing, and for an imported play, which `Past` reads."""
    whole: Mask
    """Whether it was let play with no occasion to press Keep."""
    general: Mask
    """Whether it is about the track more than about an activity or a journey."""


def evidence(history: History) -> Evidence:
    reaction = reactions_for_guides(history) * ~history.imported
    whole = (reaction == Reaction.LET_PLAY) & ~history.abridged
    concentrating = history.concentration == Concentration.HIGH.value
    case = (2 * np.maximum(reaction, whole * np.int8(len(Reaction))) + concentrating).astype(
        np.intp
    )
    liking, precision = _MEANINGS[:, 0].take(case), _MEANINGS[:, 1].take(case)
    weight = generality(history, reaction)
    precision *= weight * (1 - ~history.in_focus * np.float32(1 - _OUTSIDE_FOCUS))
    rated = np.flatnonzero(ended_as(history, Outcome.RATED) & ~np.isnan(history.rating))
    liking[rated], precision[rated] = _RATING_STEP * (history.rating[rated] - 3), _RATING_PRECISION
    return Evidence(liking, precision, whole, weight == 1)
