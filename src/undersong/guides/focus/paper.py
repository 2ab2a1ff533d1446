"""The paper's rankings, by levels that HierCost estimates from timbre (sections 4.3 and 6.1)."""

import numpy as np

from undersong.domain.catalog import Catalog, Column, Rows
from undersong.domain.guide import Moment
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.guides.focus.flow import Flow
from undersong.guides.focus.levels import KNOWN_AS, LEVEL_DISTANCES, Level, levels
from undersong.learn.hiercost import HierCost
from undersong.taste.evidence import EDGES, evidence
from undersong.taste.fondness import Fondness
from undersong.taste.past import Past
from undersong.taste.window import WINDOW, latest

# Each level's turn as a candidate: at work (section 4.3, step 2), and in FMR-3 (section 6.1).
_TURN_AT_WORK = np.array([4, 2, 0, 1, 3], np.float32)
_TURN_AT_LEISURE = np.array([4, 3, 2, 1, 0], np.float32)

# The level decides first and the sound second, so a level is worth more than any difference in
# sound. Four steps and the sound together stay within the limit for a score.
_LEVEL_STEP = 0.85
_SOUND_RANGE = 0.5

# Imported levels make the examples up to this many, so each of the listener's own displaces one.
_BORROWED = 100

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
        past = Past.of(history, catalog)
        self._catalog, self._fondness = catalog, Fondness(past.fond)
        self._past = np.flatnonzero(past.precision)
        self._past = self._past[np.argsort(-past.precision[self._past])]
        """The rows that imported plays have given a level, the surest first."""
        # Only a skip that breaks into concentration shows a strong dislike.
        self._past_level = self._told_apart(np.digitize(past.liking, EDGES).clip(Level.DISLIKE))
        self._known: dict[int, int] = {}
        """The latest level of each row that has one, most recently judged last."""
        self._level = np.full(len(catalog), Level.NEUTRAL)
        self._note(history)
        self._estimate()

    def add(self, history: History) -> None:
        if self._note(history):
            self._estimate()

    def score(self, moment: Moment, leisure: float) -> Column:
        turn = (1 - leisure) * _TURN_AT_WORK + leisure * _TURN_AT_LEISURE
        return self._centred(-_LEVEL_STEP * turn[self._level])

    def explain(self, row: int, moment: Moment, leisure: float) -> str:
        return f"{self._reason(row)}."

    def _note(self, history: History) -> bool:
        """Take the listener's own levels from these listens, and say whether there were any."""
        rows, said = self._catalog.rows(history.track), evidence(history)
        # A level has no weight, so a skip that is mostly about an activity counts only at work.
        _, told = self._fondness.news(said, np.where(said.general | history.in_focus, rows, -1))
        told = np.sort(told)
        told = told[latest(rows[told])[-WINDOW:]]
        level = self._told_apart(_rated_or_shown(history[told]))
        for row, shown in zip(rows[told].tolist(), level.tolist(), strict=True):
            self._known.pop(row, None)
            self._known[row] = shown
        self._known = dict(list(self._known.items())[-WINDOW:])
        return bool(len(told))

    def _estimate(self) -> None:
        own = np.fromiter(self._known, np.intp)
        level = self._past_level.copy()
        level[own] = list(self._known.values())
        rows = np.append(np.setdiff1d(self._past[: max(_BORROWED - len(own), 0)], own), own)
        if len(rows):
            timbre = self._catalog.timbre
            model = HierCost.fit(timbre[rows].astype(float), level[rows], LEVEL_DISTANCES)
            self._level = model.predict(timbre)
            self._level[self._past], self._level[own] = level[self._past], level[own]

    def _told_apart(self, level: Rows) -> Rows:
        # The mild levels are siblings, so that among them HierCost is an ordinary classifier.
        return level.clip(Level.DISLIKE, Level.LIKE)

    def _reason(self, row: int) -> str:
        if not self._known and not len(self._past):
            return "Chosen to learn your taste"
        known = row in self._known or row in self._past
        return (KNOWN_AS if known else _GUESSED)[Level(self._level[row])]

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

    def _told_apart(self, level: Rows) -> Rows:
        return level


def _rated_or_shown(history: History) -> Rows:
    rated = history.outcome == Outcome.RATED.value
    return np.where(rated, np.nan_to_num(history.rating) - 1, levels(history)).astype(np.intp)
