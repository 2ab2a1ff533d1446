"""A way of ranking tracks, put to use at work, after work or in calibration."""

from typing import Protocol

import numpy as np

from undersong.domain.catalog import Catalog, Column
from undersong.domain.guide import Aim, AskRating, Moment, PlayWhole, Request
from undersong.domain.history import History
from undersong.domain.listen import Listen
from undersong.guides.focus import breaks
from undersong.guides.focus.abridging import StandardMode, abridge


class Ranking(Protocol):
    """What the systems differ in. It serves the catalog that it was last fitted to.

    `leisure` runs from 0, when the mild levels are wanted, to 1, when favourites are.
    """

    def fit(self, history: History, catalog: Catalog) -> None: ...

    def add(self, history: History) -> None:
        """Take in listens that are newer than all so far."""

    def score(self, moment: Moment, leisure: float) -> Column:
        """As `Guide.score`, for a catalog with something to play."""

    def explain(self, row: int, moment: Moment, leisure: float) -> str: ...


class FocusGuide:
    """Prefers the mild levels, abridges until it knows enough, and offers breaks."""

    aim = Aim("focus")

    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking
        self._mode = StandardMode()

    def fit(self, history: History, catalog: Catalog) -> None:
        self._ranking.fit(history, catalog)
        self._mode = StandardMode()
        self._mode.add(history)

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        latest = History.of([listen])
        self._ranking.add(latest)
        self._mode.add(latest)

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        if not catalog.playable.any():
            return np.zeros(len(catalog), np.float32)
        return self._ranking.score(moment, self._leisure(moment))

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        return self._ranking.explain(catalog.row_of[track], moment, self._leisure(moment))

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        whole = [PlayWhole()] if self._mode.on or moment.work.break_s is not None else []
        return [*abridge(track, catalog), *whole, *breaks.offer(moment)]

    def _leisure(self, moment: Moment) -> float:
        return breaks.leisure(moment.work)


class FavouritesGuide(FocusGuide):
    """For when work is over: the best liked come first, and play whole (section 6.3)."""

    aim = Aim("your favourites")

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        return [*abridge(track, catalog), PlayWhole()]

    def _leisure(self, moment: Moment) -> float:
        return 1.0


class CalibrationGuide:
    """The labelling session of section 5.1.2: any track, abridged, and then rated."""

    aim = Aim("calibration")

    def fit(self, history: History, catalog: Catalog) -> None:
        pass

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        pass

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        return np.zeros(len(catalog), np.float32)

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        return "Chosen at random, for you to rate."

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        return [*abridge(track, catalog), AskRating()]
