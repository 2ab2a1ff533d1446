"""Music that sounds like a given track."""

import numpy as np

from undersong.domain.catalog import Catalog, Column
from undersong.domain.guide import SCORE_LIMIT, Aim, Moment, Request
from undersong.domain.history import History
from undersong.domain.listen import Listen
from undersong.domain.situation import Reference

# The chance of suiting falls as 1 / (rank + this)²: the sixth nearest has a quarter of the
# nearest's. Any gentler, and focus would draw a list away from the sound that was asked for.
_RANK_OFFSET = 5
_CLOSEST, _CLOSE = 0.1, 0.5


class SoundGuide:
    """Ranks tracks by the distance of their embedding from the reference's.

    Ranks, unlike distances, mean the same in any library. There is nothing to learn: a skip says
    that a track is unwelcome, which general taste hears, and not that it sounds different.
    """

    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self.aim = Aim(f"the sound of “{reference.name}”", firm=True)
        self._ranked: tuple[Catalog, Column] | None = None

    def fit(self, history: History, catalog: Catalog) -> None:
        pass

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        pass

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        if self._reference.id not in catalog.row_of or not catalog.playable.any():
            return np.zeros(len(catalog), np.float32)
        chance = 1 / np.square(self._ranks(catalog) + _RANK_OFFSET)
        ratio = np.log(chance / chance[catalog.playable].mean())
        # A soft limit keeps the order among the very nearest.
        score: Column = SCORE_LIMIT * np.tanh(ratio / SCORE_LIMIT)
        score[catalog.row_of[self._reference.id]] = -SCORE_LIMIT
        return score

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        name = f"“{self._reference.name}”"
        if track == self._reference.id:
            return "The track that you started from."
        if self._reference.id not in catalog.row_of:
            return f"Chosen freely, since {name} has not been analysed."
        share = self._ranks(catalog)[catalog.row_of[track]] / max(catalog.playable.sum(), 1)
        if share < _CLOSEST:
            return f"Among the closest in sound to {name}."
        if share < _CLOSE:
            return f"Closer in sound to {name} than most."
        return f"Not much like {name}."

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        return []

    def _ranks(self, catalog: Catalog) -> Column:
        """For each row, how many other playable tracks are nearer to the reference."""
        if self._ranked is None or self._ranked[0] is not catalog:
            row = catalog.row_of[self._reference.id]
            offset = catalog.embedding - catalog.embedding[row]
            distance = np.einsum("ij,ij->i", offset, offset)
            distance[row] = np.inf
            ranks = np.searchsorted(np.sort(distance[catalog.playable]), distance)
            self._ranked = catalog, ranks.astype(np.float32)
        return self._ranked[1]
