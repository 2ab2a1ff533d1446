"""Music for one activity."""

import numpy as np

from undersong.domain.archetype import Archetype
from undersong.domain.catalog import Catalog, Column
from undersong.domain.guide import Moment, Request
from undersong.domain.history import History
from undersong.domain.listen import Listen
from undersong.domain.training import Training
from undersong.guides.activity.names import GROUPS

_AROUSAL = {Archetype.CALM: -0.7, Archetype.VIBRANT: 0.0, Archetype.INTENSE: 0.7}


class ActivityGuide:
    def __init__(self, activity: str, training: Training | None) -> None:
        self._group = GROUPS.get(activity, Archetype.VIBRANT)

    def fit(self, history: History, catalog: Catalog) -> None:
        pass

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        pass

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        return np.asarray(1 - 2 * np.abs(np.nan_to_num(catalog.arousal) - _AROUSAL[self._group]))

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        return f"Chosen for {self._group} music."

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        return []
