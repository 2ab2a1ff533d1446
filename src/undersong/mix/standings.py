"""How the tracks that may come next stand with all the guides together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from undersong.domain.catalog import Column, Mask, Rows
from undersong.mix.joining import Voice

# A track is suitable within this of the best score, which takes in the paper's three mild levels.
_SUITABLE_MARGIN = 2.4
# However few stand out, the better half of the library may be in rotation, up to this many.
_SMALLEST_ROTATION = 50


@dataclass(frozen=True, slots=True, eq=False)
class Standings:
    score: Column
    allowed: Mask
    """Of at least one row."""
    voices: Sequence[Voice]
    """What each guide made of them."""

    def suitable(self, fewest: int = 1) -> Rows:
        """Those near the best. If they are few, passable ones too, and any to make up `fewest`."""
        near = self._near_the_best()
        half = max(int(np.count_nonzero(self.allowed)) // 2, 2)
        if np.count_nonzero(near) >= min(half, _SMALLEST_ROTATION):
            return np.flatnonzero(near)
        rows = self.best(min(half, _SMALLEST_ROTATION))
        passable = rows[near[rows] | (self.score[rows] >= 0)]
        return passable if len(passable) >= fewest else rows[best(self.score[rows], fewest)]

    def passable(self) -> Rows:
        """Those near the best, no worse than an average track, or better than most."""
        middle = np.median(self.score[self.allowed])
        fair = (self.score >= 0) | (self.score > middle)
        return np.flatnonzero(self._near_the_best() | (fair & self.allowed))

    def best(self, count: int) -> Rows:
        rows = np.flatnonzero(self.allowed)
        return rows[best(self.score[rows], count)]

    def _near_the_best(self) -> Mask:
        top = np.where(self.allowed, self.score, -np.inf).max()
        return np.asarray((self.score >= top - _SUITABLE_MARGIN) & self.allowed)


def best(score: Column, count: int) -> Rows:
    """The places of the highest scores, or all if there are no more, in their order."""
    count = min(count, len(score))
    return np.sort(np.argpartition(score, -count)[-count:])
