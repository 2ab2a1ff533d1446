"""The similar or contrasting next track (section 4.3, step 3)."""

from functools import lru_cache, partial, reduce

import numpy as np

from undersong.domain.catalog import Catalog, Column, Rows
from undersong.domain.guide import Moment
from undersong.domain.listen import Concentration

# Enough tracks to tell the nearer half of a library from the further.
_SAMPLE = 256
# The distances from so many tracks are kept: those looked back on, and those planned ahead.
_KEPT = 16


class Flow:
    """How well each track follows the last ones, given (n, dimensions) points of sound."""

    def __init__(self, catalog: Catalog, points: Column) -> None:
        self._catalog, self._points = catalog, points
        self._squares_from = lru_cache(_KEPT)(
            partial(_squared_distances, points, np.einsum("ij,ij->i", points, points))
        )
        self._scored: tuple[list[int], Column] | None = None

    def heard(self, moment: Moment) -> Rows:
        """The rows before this one, oldest first. The like of a skipped track is a poor guess."""
        return self._catalog.known_rows(x for x in moment.recent if x not in moment.skipped)

    def score(self, moment: Moment) -> Column:
        """From 0 to 1 for each row. The first two tracks follow nothing.

        A listener whose concentration is low gets the sound furthest from the last two, and any
        other the sound nearest to the last.
        """
        heard = self.heard(moment)
        if len(heard) < 2:
            return np.zeros(len(self._points), np.float32)
        contrast = moment.concentration is Concentration.LOW
        followed = heard[-2 if contrast else -1 :].tolist()
        # A track is scored, and then explained.
        if self._scored is None or self._scored[0] != followed:
            near = nearness(reduce(np.add, (np.sqrt(self._squares_from(x)) for x in followed)))
            self._scored = followed, 1 - near if contrast else near
        return self._scored[1]

    def from_centre(self, rows: Rows) -> Column:
        """The distance of every row from the mean of these."""
        # By Huygens' theorem, which spares a pass over the points.
        squares = np.full(len(self._points), -len(rows) * self._points[rows].var(axis=0).sum())
        for row in rows.tolist():
            squares += self._squares_from(row)
        return np.asarray(np.sqrt(squares.clip(0, np.inf) / len(rows)))

    def explained(self, reason: str, row: int, moment: Moment) -> str:
        """The reason as a sentence, with the sound's part in the choice if it had one."""
        score = self.score(moment)
        if score[row] <= np.median(score[:: len(score) // _SAMPLE + 1]):
            return f"{reason}."
        if moment.concentration is Concentration.LOW:
            return f"{reason}; a change of sound, to help you start afresh."
        return f"{reason}; close in sound to what came before."


def nearness(distances: Column) -> Column:
    """1 at no distance, and 1/e at the mean one, so that the scale does not matter."""
    return np.asarray(np.exp(distances / -max(distances.mean(), 1e-9)))


def _squared_distances(points: Column, squares: Column, row: int) -> Column:
    return np.asarray((points @ (-2 * points[row]) + squares + squares[row]).clip(0, np.inf))
