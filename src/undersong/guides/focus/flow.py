"""The similar or contrasting next track (section 4.3, step 3)."""

import numpy as np

from undersong.domain.catalog import Catalog, Column, Rows
from undersong.domain.guide import Moment
from undersong.domain.listen import Concentration

# Enough tracks to tell the nearer half of a library from the further.
_SAMPLE = 256


class Flow:
    """How well each track follows the last ones, given (n, dimensions) points of sound."""

    def __init__(self, catalog: Catalog, points: Column) -> None:
        self._catalog, self._points = catalog, points
        self._squares = np.einsum("ij,ij->i", points, points)
        self._latest: dict[int, Column] = {}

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
        # A track is followed once as the last and once as the one before, and is then explained.
        self._latest = {
            row: self._latest[row] if row in self._latest else self.distances(self._points[row])
            for row in followed
        }
        near = nearness(np.sum(list(self._latest.values()), axis=0))
        return 1 - near if contrast else near

    def distances(self, point: Column) -> Column:
        """From every row to this (dimensions,) point."""
        squares = self._squares + self._points @ (-2 * point) + point @ point
        return np.asarray(np.sqrt(np.maximum(squares, 0)))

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
