"""Music whose beat falls on a runner's steps."""

import numpy as np

from undersong.domain.catalog import Catalog, Column
from undersong.domain.guide import Moment, Request
from undersong.domain.history import History
from undersong.domain.listen import Listen


class CadenceGuide:
    def __init__(self, cadence: int) -> None:
        self._cadence = cadence

    def fit(self, history: History, catalog: Catalog) -> None:
        pass

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        pass

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        octaves = np.log2(catalog.bpm / self._cadence)
        return np.asarray(np.nan_to_num(np.maximum(3 - 60 * np.abs(octaves - octaves.round()), -3)))

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        return f"{catalog.bpm[catalog.row_of[track]]:.0f} beats a minute."

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        return []
