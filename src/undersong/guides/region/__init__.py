"""Music from a region of the map."""

import numpy as np

from undersong.domain.catalog import Catalog, Column
from undersong.domain.guide import SCORE_LIMIT, Aim, Moment, Request, Tell
from undersong.domain.history import History
from undersong.domain.listen import Listen
from undersong.domain.region import Plane, Region

# The step at the edge is more than a favourite gains on an average track, so that none crosses it.
_AT_THE_EDGE = -1.5
# Outside, the score is halfway down to its limit at this rank, so the nearest are the next best.
_HALFWAY_RANK = 20
# A session with no end is short of music with fewer tracks than this.
_ENOUGH = 10


def distances(points: Column, region: Region) -> Column:
    """From the region's centre to each of (n, 2) points. Infinite for one that has no place."""
    x, y = (points.clip(-1, 1) - np.array([region.x, region.y], np.float32)).T
    return np.where(np.isnan(x + y), np.float32(np.inf), np.hypot(x, y))


class RegionGuide:
    """All tracks in the disc suit equally, which leaves the choice among them to taste.

    There is nothing to learn: a skip does not move a track on the map.
    """

    def __init__(self, region: Region) -> None:
        self._region = region
        self.aim = Aim("the region of the map", firm=True)

    def fit(self, history: History, catalog: Catalog) -> None:
        by_mood = self._region.plane == Plane.MOOD
        points = np.c_[catalog.valence, catalog.arousal] if by_mood else catalog.embedding[:, :2]
        distance = distances(points.reshape(-1, 2), self._region)
        self._inside = distance <= self._region.radius
        self._count = int(np.count_nonzero(self._inside & catalog.playable))
        rank = np.searchsorted(np.sort(distance[catalog.playable & ~self._inside]), distance)
        outside = _AT_THE_EDGE - (SCORE_LIMIT + _AT_THE_EDGE) * rank / (rank + _HALFWAY_RANK)
        self._playable = int(np.count_nonzero(catalog.playable))
        rarity = np.log(max(self._playable, 1) / max(self._count, 1))
        inside = min(rarity, SCORE_LIMIT)
        self._score: Column = np.where(self._inside, inside, outside).astype(np.float32)

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        pass

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        return self._score

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        where = "From" if self._inside[catalog.row_of[track]] else "From outside"
        return f"{where} the region that you chose on the map of {self._region.plane}."

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        wanted = min(moment.course.left or _ENOUGH, self._playable)
        if moment.course.done or self._count >= wanted:
            return []
        return [Tell("That region of the map has few tracks, so the nearest others play too.")]
