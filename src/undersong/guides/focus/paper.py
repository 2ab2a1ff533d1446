"""The paper's rankings, by levels that HierCost estimates from timbre (sections 4.3 and 6.1)."""

import numpy as np

from undersong.domain.catalog import Catalog, Column, Rows
from undersong.domain.guide import Moment
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.guides.focus.flow import Flow
from undersong.guides.focus.levels import KNOWN_AS, LEVEL_DISTANCES, Level, levels
from undersong.learn.hiercost import HierCost
from undersong.taste.fondness import Fondness
from undersong.taste.window import WINDOW, latest

# Each level's turn as a candidate: at work (section 4.3, step 2), and in FMR-3 (section 6.1).
_TURN_AT_WORK = np.array([4, 2, 0, 1, 3], np.float32)
_TURN_AT_LEISURE = np.array([4, 3, 2, 1, 0], np.float32)

# The level decides first and the sound second, so a level is worth more than any difference in
# sound. Four steps and the sound together stay within the limit for a score.
_LEVEL_STEP = 0.85
_SOUND_RANGE = 0.5

_GUESSED = {
    Level.DISLIKE_VERY_MUCH: "Perhaps not to your taste, but worth a try",
    Level.DISLIKE: "Perhaps not to your taste, but worth a try",
    Level.NEUTRAL: "Likely to be one that you let play",
    Level.LIKE: "Likely to be one that you enjoy",
    Level.LIKE_VERY_MUCH: "Likely to be a favourite",
}


class ThreeLevels:
    """FMR-1: like, neutral and dislike, with no regard to concentration or to the last track."""

    def fit(self, history: History, catalog: Catalog) -> None:
        self._catalog, self._fondness = catalog, Fondness(len(catalog))
        self._known: dict[int, int] = {}
        """The latest level of each row that has one, most recently judged last."""
        self._level = np.full(len(catalog), Level.NEUTRAL)
        self.add(history)

    def add(self, history: History) -> None:
        rows, level = self._catalog.rows(history.track), self._levels(history)
        told = self._fondness.news(history, rows)
        if not told.any():
            return
        rows = np.concatenate([np.fromiter(self._known, np.intp), rows[told]])
        level = np.concatenate([np.fromiter(self._known.values(), np.intp), level[told]])
        places = latest(rows)[-WINDOW:]
        rows, level = rows[places], level[places]
        self._known = dict(zip(rows.tolist(), level.tolist(), strict=True))
        model = HierCost.fit(self._catalog.timbre[rows].astype(float), level, LEVEL_DISTANCES)
        self._level = model.predict(self._catalog.timbre)
        self._level[rows] = level

    def score(self, moment: Moment, leisure: float) -> Column:
        turn = (1 - leisure) * _TURN_AT_WORK + leisure * _TURN_AT_LEISURE
        return self._centred(-_LEVEL_STEP * turn[self._level])

    def explain(self, row: int, moment: Moment, leisure: float) -> str:
        return f"{self._reason(row)}."

    def _levels(self, history: History) -> Rows:
        # The mild levels are siblings, so that among them HierCost is an ordinary classifier.
        return _rated_or_shown(history).clip(Level.DISLIKE, Level.LIKE)

    def _reason(self, row: int) -> str:
        if not self._known:
            return "Chosen to learn your taste"
        return (KNOWN_AS if row in self._known else _GUESSED)[Level(self._level[row])]

    def _centred(self, score: Column) -> Column:
        return np.asarray(score - score.mean(where=self._catalog.playable), np.float32)


class FiveLevels(ThreeLevels):
    """FMR-2 and FMR-3: concentration refines the levels, and steers the sound."""

    def fit(self, history: History, catalog: Catalog) -> None:
        super().fit(history, catalog)
        self._flow = Flow(catalog, catalog.timbre)

    def score(self, moment: Moment, leisure: float) -> Column:
        by_sound = self._centred(_SOUND_RANGE * self._flow.score(moment))
        return super().score(moment, leisure) + by_sound

    def explain(self, row: int, moment: Moment, leisure: float) -> str:
        return self._flow.explained(self._reason(row), row, moment)

    def _levels(self, history: History) -> Rows:
        return _rated_or_shown(history)


def _rated_or_shown(history: History) -> Rows:
    rated = history.outcome == Outcome.RATED.value
    return np.where(rated, np.nan_to_num(history.rating) - 1, levels(history)).astype(np.intp)
