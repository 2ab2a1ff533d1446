"""Systems that exist only for comparison. Each is a `Ranking` that names one track outright."""

import numpy as np

from undersong.domain.catalog import Catalog, Column
from undersong.domain.guide import SCORE_LIMIT, Moment
from undersong.domain.history import History
from undersong.learn.kernel import kernel_features
from undersong.taste.reactions import Reaction, reactions

_RIDGE = 2.0


class FixedOrder:
    """Plays the tracks from the highest merit down: random for shuffle, and known for an oracle."""

    def __init__(self, merit: np.ndarray) -> None:
        self._merit = merit

    def fit(self, history: History, catalog: Catalog) -> None:
        self._catalog = catalog

    def add(self, history: History) -> None:
        pass

    def score(self, moment: Moment, leisure: float) -> Column:
        merit = self._merits().copy()
        merit[self._catalog.known_rows(moment.recent)] = -np.inf
        return np.float32(SCORE_LIMIT) * (np.arange(len(merit)) == merit.argmax())

    def explain(self, row: int, moment: Moment, leisure: float) -> str:
        return "Next in order."

    def _merits(self) -> np.ndarray:
        return self._merit


def told_merit(catalog: Catalog, strong: np.ndarray) -> np.ndarray:
    """How mild each track would seem from its sound, if every other track had been rated.

    This is kernel ridge regression on whether a feeling is strong, leaving one out.
    """
    features = kernel_features(catalog.embedding, width=1.5, count=len(catalog))
    inverse = np.linalg.inv(features @ features.T + _RIDGE * np.eye(len(catalog)))
    centred = strong - strong.mean()
    return inverse @ centred / inverse.diagonal() - centred


class Pampalk(FixedOrder):
    """BL (sections 2.3 and 6.1): near a track that was let play, and far from any with a press.

    It follows the given order until it has a reaction.
    """

    def fit(self, history: History, catalog: Catalog) -> None:
        super().fit(history, catalog)
        self._nearest = np.full((2, len(catalog)), np.inf)
        """The distance to the nearest track without a press, and to the nearest with one."""
        self.add(history)

    def add(self, history: History) -> None:
        timbre = self._catalog.timbre
        for row, reaction in zip(
            self._catalog.rows(history.track), reactions(history), strict=True
        ):
            if reaction != Reaction.UNTOLD:
                nearest = self._nearest[int(reaction != Reaction.LET_PLAY)]
                np.minimum(nearest, np.linalg.norm(timbre - timbre[row], axis=1), out=nearest)

    def _merits(self) -> np.ndarray:
        accepted, pressed = 1 / (1 + self._nearest)
        if not accepted.any():
            return -pressed if pressed.any() else self._merit
        # Those nearer to an accepted track come first, as the others' ratio is at most 1.
        return np.where(accepted > pressed, 1 + accepted, accepted / np.maximum(pressed, 1e-9))
