"""The guide for one journey."""

import numpy as np

from undersong.domain.catalog import Catalog, Column
from undersong.domain.guide import SCORE_LIMIT, AskFeeling, Conclude, Moment, Request, ShowPath
from undersong.domain.history import History
from undersong.domain.listen import Listen
from undersong.domain.mood import Feeling, Journey, name_of


class MoodGuide:
    def __init__(self, journey: Journey) -> None:
        self._journey = journey

    def fit(self, history: History, catalog: Catalog) -> None:
        pass

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        pass

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        aim = self._aim(moment.course.done)
        away = np.hypot(catalog.valence - aim.valence, catalog.arousal - aim.arousal)
        return np.nan_to_num(SCORE_LIMIT * np.tanh(1 - 2 * away))

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        return f"On the way to {name_of(self._journey.target)}."

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        journey = self._journey
        path = ShowPath(tuple(map(self._aim, range(journey.tracks))), (journey.start,))
        asked: list[Request] = [AskFeeling(wait=journey.training), path]
        if journey.training and moment.course.done + 1 >= journey.tracks:
            asked.append(Conclude("Training is over."))
        return asked

    def _aim(self, done: int) -> Feeling:
        start, target = self._journey.start, self._journey.target
        share = min(done / max(self._journey.tracks - 1, 1), 1)
        return Feeling(
            start.valence + share * (target.valence - start.valence),
            start.arousal + share * (target.arousal - start.arousal),
        )
