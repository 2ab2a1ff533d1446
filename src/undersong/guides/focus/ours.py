"""Our ranking: by the chance that a track is mild, under a belief about the listener's liking."""

import numpy as np

from undersong.domain.catalog import Catalog, Column
from undersong.domain.guide import SCORE_LIMIT, Moment
from undersong.domain.history import History
from undersong.domain.listen import Concentration
from undersong.guides.focus.aversions import aversion
from undersong.guides.focus.flow import Flow
from undersong.guides.focus.hazards import Hazards
from undersong.guides.focus.levels import KNOWN_AS, Level
from undersong.guides.focus.variety import Variety
from undersong.taste.evidence import EDGES
from undersong.taste.liking import Liking

# The chance that a track of each level suits. A mild dislike is likely to cost a skip.
_SUITS_WORK = np.array([0.02, 0.2, 1.0, 0.7, 0.02], np.float32)
_SUITS_LEISURE = np.array([0.02, 0.02, 0.15, 0.5, 1.0], np.float32)
# A track in rotation comes up again and again, and should suit this many times running.
_PLAYS = 8

# The variance of how one track is felt from one play to the next.
_WHIM = 0.25
# Doubt about a track ends with its first play, so it counts for about one of them: for more in
# high concentration and less in low, which is when a risky track gets its turn.
_DOUBTFUL_PLAYS = {Concentration.HIGH: 1.6, None: 1.2, Concentration.LOW: 0.5}

# A track at its worst in one hazard loses about as much as by being skipped once. The sound's part
# is enough to decide between tracks that are about equally safe.
_HAZARD, _FLOW = 3.0, 0.75


class Mildness:
    """Scores the log ratio of a track's chance of suiting to that of an average one."""

    def fit(self, history: History, catalog: Catalog) -> None:
        self._catalog = catalog
        self._mean = catalog.playable / np.float32(max(catalog.playable.sum(), 1))
        """The weights of a mean over the playable tracks."""
        self._liking = Liking(catalog, history)
        self._hazards = Hazards(catalog)
        self._flow = Flow(catalog, catalog.embedding)
        self._variety = Variety(catalog, self._flow)
        self._variety.add(history)
        self._lasting: tuple[tuple[Concentration | None, float], Column] | None = None

    def add(self, history: History) -> None:
        self._liking.add(history)
        self._variety.add(history)
        self._lasting = None

    def score(self, moment: Moment, leisure: float) -> Column:
        state = moment.concentration, leisure
        if self._lasting is None or self._lasting[0] != state:
            self._lasting = state, self._by_itself(*state)
        score = self._lasting[1] + (1 - leisure) * _FLOW * self._flow.score(moment)
        score -= self._variety.penalty(moment)
        score -= score @ self._mean
        return np.asarray(SCORE_LIMIT * np.tanh(score / SCORE_LIMIT))

    def explain(self, row: int, moment: Moment, leisure: float) -> str:
        reason = self._reason(row, leisure)
        return f"{reason}." if leisure else self._flow.explained(reason, row, moment)

    def _by_itself(self, concentration: Concentration | None, leisure: float) -> Column:
        """The part of the score that holds whatever came before, and so for a whole list."""
        suits = (1 - leisure) * _SUITS_WORK + leisure * _SUITS_LEISURE
        variance = _WHIM + _DOUBTFUL_PLAYS[concentration] / _PLAYS * self._liking.variance
        score = _PLAYS * np.log(_expected(suits, self._liking.mean, variance))
        score -= aversion(self._catalog, self._liking)
        return np.asarray(score - (1 - leisure) * _HAZARD * self._hazards.risk(self._liking))

    def _reason(self, row: int, leisure: float) -> str:
        liking = self._liking
        shown, level = np.digitize([*liking.shown(np.array([row])), liking.mean[row]], EDGES)
        if liking.has_record(row):
            return KNOWN_AS[shown]
        if liking.is_blank:
            return "Chosen to learn what you work well to"
        if level < Level.NEUTRAL:
            return "Perhaps not to your taste, but worth a try"
        if level > Level.NEUTRAL:
            return "Much like music that you enjoy"
        return "A change, for your break" if leisure else "Unlikely to pull at your attention"


def _expected(by_level: Column, mean: Column, variance: Column) -> Column:
    """The mean of a (5,) value of the level, for each normal belief about liking."""
    # Φ(x) is within 0.01 of the logistic curve of 1.7 x, which NumPy computes many times faster.
    slope = 1.7 / np.sqrt(variance)
    total = np.full_like(mean, by_level[0])
    for edge, step in zip(EDGES, np.diff(by_level), strict=True):
        total += step / (1 + np.exp((edge - mean) * slope))
    return total
