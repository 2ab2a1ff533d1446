"""How the tracks that may come next stand with all the guides together."""

from dataclasses import dataclass

import numpy as np

from undersong.domain.catalog import Column, Mask, Rows

# A track is suitable within this of the best score, which takes in the paper's three mild levels.
_SUITABLE_MARGIN = 2.4
# However few stand out, the better half of the library is in rotation, up to this many.
_SMALLEST_ROTATION = 50


@dataclass(frozen=True, slots=True, eq=False)
class Standings:
    score: Column
    allowed: Mask
    """Of at least one row."""

    def suitable(self) -> Rows:
        top = self.score.max(where=self.allowed, initial=-np.inf)
        rows = np.flatnonzero((self.score >= top - _SUITABLE_MARGIN) & self.allowed)
        # Two at the least, or one track would follow itself.
        fewest = min(max(int(np.count_nonzero(self.allowed)) // 2, 2), _SMALLEST_ROTATION)
        return rows if len(rows) >= fewest else self.best(fewest)

    def passable(self) -> Rows:
        """The suitable rows, and the others that are no worse than an average track."""
        passable = (self.score >= 0) & self.allowed
        passable[self.suitable()] = True
        return np.flatnonzero(passable)

    def best(self, count: int) -> Rows:
        rows = np.flatnonzero(self.allowed)
        return rows[best(self.score[rows], count)]


def best(score: Column, count: int) -> Rows:
    """The places of the highest scores, or all if there are no more, in their order."""
    count = min(count, len(score))
    return np.sort(np.argpartition(score, -count)[-count:])
