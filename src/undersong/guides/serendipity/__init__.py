"""Known tracks, mixed with unheard ones."""

import numpy as np

from undersong.domain.catalog import Catalog, Column
from undersong.domain.guide import Moment, Request
from undersong.domain.history import History
from undersong.domain.listen import Listen


class SerendipityGuide:
    def __init__(self, familiar: float) -> None:
        self._familiar = familiar

    def fit(self, history: History, catalog: Catalog) -> None:
        self._known = np.zeros(len(catalog), bool)
        self._known[catalog.known_rows(history.track)] = True

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        self._known[catalog.known_rows([listen.track])] = True

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        before = self._known[catalog.known_rows(moment.recent)]
        due = before.sum() + 0.5 <= self._familiar * (len(before) + 1)
        return np.where(self._known == due, np.float32(1), np.float32(-3))

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        return "One that you know." if self._known[catalog.row_of[track]] else "New to you."

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        return []
