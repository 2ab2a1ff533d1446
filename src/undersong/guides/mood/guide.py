"""The guide for one journey: it keeps the logbook, and lets a method choose."""

from typing import Protocol

import numpy as np

from undersong.domain.arrays import Floats
from undersong.domain.catalog import Catalog, Column, Mask
from undersong.domain.guide import (
    SCORE_LIMIT,
    Aim,
    AskFeeling,
    Conclude,
    Moment,
    Request,
    ShowPath,
    Tell,
)
from undersong.domain.history import History
from undersong.domain.listen import Listen, Outcome
from undersong.domain.mood import Journey, Method, name_of
from undersong.guides.mood import plane
from undersong.guides.mood.discards import aversion
from undersong.guides.mood.music import Music
from undersong.guides.mood.ours import Learner, Ours
from undersong.guides.mood.paper import Paper
from undersong.guides.mood.path import shuns_anger
from undersong.guides.mood.response import NO_EVIDENCE, SITUNES
from undersong.guides.mood.trips import Logbook, Trip, remembered
from undersong.guides.mood.way import Way

# A discard on an earlier journey may have been about that day.
_EARLIER_DISCARD = 0.5


class _Method(Protocol):
    def follow(self, trip: Trip) -> None: ...

    def score(self, way: Way, previous: str | None) -> Column:
        """The log of each track's chance of suiting, up to a constant."""

    def explain(self, track: str, way: Way) -> str: ...

    def plan(self, way: Way) -> list[Floats]: ...


class MoodGuide:
    """All that it knows of the journey's progress comes from the history, so it can resume."""

    def __init__(self, journey: Journey, learn: Learner = SITUNES.response) -> None:
        """`learn` turns answers into a belief about the listener. A study may know better."""
        self._journey, self._learn = journey, learn
        start, target = name_of(journey.start), name_of(journey.target)
        self.aim = Aim(f"a mood of {target}" if start == target else f"the way to {target}")

    def fit(self, history: History, catalog: Catalog) -> None:
        self._music, self._logbook = Music(catalog), Logbook()
        self._logbook.add(remembered(history, self._journey.began))
        self._recall()

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        if not (journey := listen.situation.mood) or journey.began is None:
            return
        self._logbook.add(History.of([listen]))
        if journey.began != self._journey.began:
            self._recall()
        elif self._method and listen.outcome is Outcome.FELT:
            self._method.follow(self._trip)
        elif listen.outcome is Outcome.DISCARDED:
            self._weigh_discards()

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        if not self._method:
            return np.zeros(len(catalog), np.float32)
        way = self._way(moment)
        before = [x for x in moment.recent[-2:] if x not in moment.skipped]
        score = self._method.score(way, before[-1] if before else None) - self._aversion
        usable = catalog.playable.copy()
        usable[catalog.known_rows(moment.unheard)] = False
        if self._journey.training or not shuns_anger(self._music, way):
            return _log_ratio(score, usable)
        ratio = _log_ratio(score, usable & ~self._music.angry)
        ratio[self._music.angry] = -SCORE_LIMIT
        return ratio

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        if not self._method:
            return "There is no music to make a journey of."
        return self._method.explain(track, self._way(moment))

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        if not self._method:
            return []
        journey, way = self._journey, self._way(moment)
        planned = tuple(map(plane.feeling_at, self._method.plan(way)))
        felt = journey.start, *(answer.felt for answer in way.trip.answers)
        path = ShowPath(planned, felt, way.done)
        asked: list[Request] = [AskFeeling(wait=journey.training), path]
        if journey.training and (way.done + 1) % way.length == 0:
            asked.append(Conclude("This round of training is over."))
        if not way.done and not self._music.has_near(journey.target):
            name = name_of(journey.target)
            asked.append(Tell(f"None of this music is near {name}; the closest will have to do."))
        return asked

    @property
    def _trip(self) -> Trip:
        start, target, began = self._journey.start, self._journey.target, self._journey.began
        if began is None:
            return Trip(0.0, start, target)
        return self._logbook.trips.setdefault(began, Trip(began, start, target))

    def _way(self, moment: Moment) -> Way:
        return Way.at(moment, self._journey, self._trip, playable=len(self._music.playable))

    def _recall(self) -> None:
        """Learn from all earlier trips."""
        journey, music = self._journey, self._music
        past = self._logbook.told(but=journey.began)
        self._earlier_aversion = _EARLIER_DISCARD * aversion(past, journey.target, music)
        self._weigh_discards()
        self._method: _Method | None = None
        if len(music.playable):
            if journey.method is Method.PAPER:
                self._method = Paper(journey, music, past, self._learn(NO_EVIDENCE))
            else:
                self._method = Ours(journey, music, past, self._learn)
            self._method.follow(self._trip)

    def _weigh_discards(self) -> None:
        present = aversion([self._trip], self._journey.target, self._music)
        self._aversion = self._earlier_aversion + present


def _log_ratio(score: Column, usable: Mask) -> Column:
    """Scores against the average usable track's chance, squeezed into the limits in their order."""
    among = score[usable] if usable.any() else score
    best = among.max()
    above = min(-np.log(np.exp((among - best).clip(-20, 0)).mean()), SCORE_LIMIT)
    ratio = (score - (best - above)).clip(-np.inf, SCORE_LIMIT)
    return np.asarray(ratio / (1 - ratio.clip(-np.inf, 0) / SCORE_LIMIT), np.float32)
