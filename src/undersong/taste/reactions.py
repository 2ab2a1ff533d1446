"""The one reading of what a listen says about its track."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from undersong.domain.history import History
from undersong.domain.listen import Outcome

# Whoever skips the last tenth of what was to play is cutting the fade-out, not the track.
_LATE_SKIP = 0.1
# A track that was sought through to its end has not been sat through.
_HEARD_ENOUGH_S = 10.0


class Reaction(IntEnum):
    UNTOLD = 0
    """The listen says nothing: it was cut short, nobody heard it, or a Keep has spoken for it."""
    SKIPPED = 1
    LET_PLAY = 2
    KEPT = 3


def reactions(history: History) -> NDArray[np.intp]:
    """One `Reaction` a listen."""
    pressed_skip = history.outcome == Outcome.SKIPPED.value
    late = history.left_s < _LATE_SKIP * (history.heard_s + history.left_s)
    ended = (history.outcome == Outcome.FINISHED.value) | (pressed_skip & late)
    return np.select(
        [
            history.outcome == Outcome.KEPT.value,
            history.kept | history.unattended,
            pressed_skip & ~late,
            ended & (history.heard_s >= _HEARD_ENOUGH_S),
        ],
        [Reaction.KEPT, Reaction.UNTOLD, Reaction.SKIPPED, Reaction.LET_PLAY],
        Reaction.UNTOLD,
    )
