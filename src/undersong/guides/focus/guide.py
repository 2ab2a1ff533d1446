"""Choosing the next track to work by, and where to leave it (sections 3.2.1, 3.3 and 4.3)."""

import numpy as np

from undersong.domain.catalog import Catalog, Column, Rows
from undersong.domain.guide import EndEarly, Moment, Request
from undersong.domain.history import History
from undersong.domain.listen import Concentration, Listen
from undersong.guides.focus.levels import LEVEL_DISTANCES, UNKNOWN, Level, levels
from undersong.learn.hiercost import HierCost

SHORTEST_S = 30.0
"""Nobody can judge a track in less (section 3.2.1)."""

# Cutting off less than this would sound like a fault, and leave nothing to keep listening to.
_WORTH_CUTTING_S = 10.0

# Section 7's sliding window, in tracks. It also bounds the time that a press spends learning.
_WINDOW = 1000

# The level decides first and the sound second, so a level is worth more than any difference in
# sound. Four steps and the sound together stay within the limit for a score.
_LEVEL_STEP = 0.85
_SOUND_RANGE = 0.5

_GUESSED = {
    Level.NEUTRAL: "Unlikely to pull at your attention",
    Level.LIKE: "Near tracks that you kept",
    Level.DISLIKE: "Near tracks that you skipped, but the calmer choices have played",
    Level.LIKE_VERY_MUCH: "Near your favourites, since the calmer choices have played",
    Level.DISLIKE_VERY_MUCH: "Perhaps not to your taste, but the other choices have played",
}
_KNOWN = {
    Level.NEUTRAL: "You let it play last time",
    Level.LIKE: "You kept it last time",
    Level.DISLIKE: "You skipped it last time, but the calmer choices have played",
    Level.LIKE_VERY_MUCH: "A favourite, since the calmer choices have played",
    Level.DISLIKE_VERY_MUCH: "You skipped it last time, but the other choices have played",
}


class FocusGuide:
    """Estimates each track's preference level from its timbre, and prefers the mild levels."""

    def __init__(self) -> None:
        self._known: dict[str, int] = {}
        """The latest level of each track that has one, most recently judged last."""
        self._model: HierCost | None = None

    def fit(self, history: History, catalog: Catalog) -> None:
        self._known = {}
        self._learn(history, catalog)

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        self._learn(History.of([listen]), catalog)

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        if not catalog.playable.any():
            return np.zeros(len(catalog), np.float32)
        score = _SOUND_RANGE * _flow(catalog, moment) - _LEVEL_STEP * self._levels(catalog)
        return np.asarray(score - score[catalog.playable].mean(), np.float32)

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        row = catalog.row_of[track]
        if track in self._known:
            reason = _KNOWN[Level(self._known[track])]
        elif self._model:
            reason = _GUESSED[Level(self._model.predict(catalog.timbre[[row]])[0])]
        else:
            reason = "Chosen to learn what you work well to"
        flow = _flow(catalog, moment)
        if flow[row] <= np.median(flow):
            return f"{reason}."
        if moment.concentration is Concentration.LOW:
            return f"{reason}; a change of sound, to help you start afresh."
        return f"{reason}; close in sound to what came before."

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        row = catalog.row_of[track]
        start_s, end_s = catalog.audible[row]
        cut_s = np.maximum(catalog.first_chorus_end_s[row], start_s + SHORTEST_S)
        # With no chorus the cut is NaN, and the track plays whole.
        return [EndEarly(round(float(cut_s), 2))] if cut_s < end_s - _WORTH_CUTTING_S else []

    def _learn(self, history: History, catalog: Catalog) -> None:
        level = levels(history)
        told = level != UNKNOWN
        for track, latest in zip(history.track[told], level[told].tolist(), strict=True):
            self._known.pop(track, None)
            self._known[track] = latest
        self._known = dict(list(self._known.items())[-_WINDOW:])
        rows, labels = self._examples(catalog)
        timbre = catalog.timbre[rows].astype(float)
        self._model = HierCost.fit(timbre, labels, LEVEL_DISTANCES) if len(rows) else None

    def _examples(self, catalog: Catalog) -> tuple[Rows, Rows]:
        rows, labels = catalog.rows(self._known), np.fromiter(self._known.values(), np.intp)
        return rows[rows >= 0], labels[rows >= 0]

    def _levels(self, catalog: Catalog) -> Rows:
        """Every track's level: the listener's own where there is one, and otherwise estimated."""
        if self._model is None:
            return np.full(len(catalog), Level.NEUTRAL)
        level = self._model.predict(catalog.timbre)
        rows, labels = self._examples(catalog)
        level[rows] = labels
        return level


def _flow(catalog: Catalog, moment: Moment) -> Column:
    """From 0 to 1, how well each track's sound follows the last ones (section 4.3, step 3).

    A listener whose concentration is low gets the sound furthest from the last two, and any other
    the sound nearest to the last. The first two tracks follow nothing.
    """
    heard = catalog.known_rows(track for track in moment.recent if track not in moment.skipped)
    if len(heard) < 2:
        return np.zeros(len(catalog), np.float32)
    contrast = moment.concentration is Concentration.LOW
    distance = np.zeros(len(catalog), np.float32)
    for row in heard[-2:] if contrast else heard[-1:]:
        offset = catalog.timbre - catalog.timbre[row]
        distance += np.sqrt(np.einsum("ij,ij->i", offset, offset))
    nearness: Column = np.exp(-distance / max(distance.mean(), 1e-6))
    return 1 - nearness if contrast else nearness
