"""What listens say about liking, on a scale on which a library's tracks are standard normal."""

import numpy as np
from numpy.typing import NDArray

from undersong.domain.history import History
from undersong.domain.listen import Concentration, Outcome
from undersong.taste.reactions import Reaction, reactions

Floats = NDArray[np.float64]

EDGES = np.array([-1.1, -0.4, 0.4, 1.1], np.float32)
"""Between the five levels. In Gómez-Cañón and others' 2020 ratings, 28% are at the two ends."""

# Each pair is the liking that a listen points to, and its precision. Only a strong feeling breaks
# into concentration, so a press then says more, and doing nothing says less.
_PRESS, _PRESS_CONCENTRATING = (1.8, 0.9), (2.1, 1.0)
_NOTHING, _NOTHING_CONCENTRATING = (0.0, 0.7), (0.0, 0.45)
# A whole track gives no occasion to press Keep, so it may be liked as well as not.
_HEARD_WHOLE = (0.2, 0.3)
_RATING_STEP, _RATING_PRECISION = 0.85, 5.0
# Outside focus, a skip is more often about the moment than it is at work.
_OUTSIDE_FOCUS = 0.7


def evidence(history: History) -> tuple[Floats, Floats]:
    """For each listen, a liking and its precision, which is zero for one that says nothing."""
    reaction = reactions(history)
    sign = np.where(reaction == Reaction.SKIPPED, -1, 1)
    let_play = reaction == Reaction.LET_PLAY
    pressed = ~let_play & (reaction != Reaction.UNTOLD)
    concentrating = history.concentration == Concentration.HIGH.value
    cases = [
        (pressed & concentrating, _PRESS_CONCENTRATING),
        (pressed, _PRESS),
        (let_play & ~history.abridged, _HEARD_WHOLE),
        (let_play & concentrating, _NOTHING_CONCENTRATING),
        (let_play, _NOTHING),
        (np.ones(len(history), bool), (0.0, 0.0)),
    ]
    holds, meanings = zip(*cases, strict=True)
    liking, precision = np.array(meanings)[np.argmax(holds, axis=0)].T
    rated = (history.outcome == Outcome.RATED.value) & ~np.isnan(history.rating)
    return (
        np.where(rated, _RATING_STEP * (history.rating - 3), sign * liking),
        np.where(
            rated, _RATING_PRECISION, precision * np.where(history.in_focus, 1, _OUTSIDE_FOCUS)
        ),
    )
