"""Music that travels from one track to another in even steps of sound, and then stays there."""

from typing import NamedTuple

import numpy as np

from undersong.domain.catalog import Catalog, Column, Rows
from undersong.domain.guide import SCORE_LIMIT, Aim, Leg, Moment, Request, Tell
from undersong.domain.history import History
from undersong.domain.listen import Listen, Outcome
from undersong.domain.situation import Reference
from undersong.guides.sound import SoundGuide
from undersong.guides.sound.route import Route, distances
from undersong.taste.reactions import ended_as

# A session with no end takes so many, with both ends: some forty minutes, as a mood's journey.
_TRACKS = 10
# A track that makes the whole way this many usual steps worse scores zero.
_PASSABLE_REGRET = 2.5

_HEARINGS = Outcome.FINISHED, Outcome.INTERRUPTED, Outcome.KEPT, Outcome.PLAYED


class _Next(NamedTuple):
    leg: Leg
    score: Column


class PathGuide:
    """It reads its place on the way from each moment, so a plan can be dropped and made again.

    With no `start`, it sets out from what was heard last, or else from anywhere.
    """

    def __init__(self, start: Reference | None, end: Reference) -> None:
        self._start, self._end, self._there = start, end, SoundGuide(end)
        self.aim = Aim(f"the way to “{end.name}”", firm=True)

    def fit(self, history: History, catalog: Catalog) -> None:
        self._first = catalog.row_of.get(self._start.id) if self._start else None
        self._last = _nearest_playable(catalog, self._end.id)
        self._heard: int | None = None
        self._route: Route | None = None
        self._planned: tuple[Moment, _Next | None] | None = None
        self._note(history, catalog)

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        self._note(History.of([listen]), catalog)

    def leg(self, catalog: Catalog, moment: Moment) -> Leg | None:
        planned = self._next(catalog, moment)
        return planned.leg if planned else None

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        planned = self._next(catalog, moment)
        return planned.score if planned else self._there.score(catalog, moment)

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        row, name, leg = catalog.row_of[track], f"“{self._end.name}”", self.leg(catalog, moment)
        if leg is None or row not in leg.rows:
            return self._there.explain(track, catalog, moment)
        if row == leg.end:
            there = row == catalog.row_of[self._end.id]
            return f"The end of the way: {name if there else f'the nearest in sound to {name}'}."
        if not moment.course.done:
            return f"The start of the way to {name}."
        return f"Step {moment.course.done} on the way to {name}."

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        ends = (end for end in (self._start, self._end) if end and not moment.course.done)
        barred = [f"“{end.name}”" for end in ends if not _is_playable(catalog, end.id)]
        if not barred:
            return []
        return [Tell(f"The way leaves out {' and '.join(barred)}, which this mix may not play.")]

    def _note(self, history: History, catalog: Catalog) -> None:
        if self._first is None:
            rows = catalog.rows(history.track)[ended_as(history, *_HEARINGS)]
            for row in rows[(rows >= 0) & (rows != self._last)][-1:].tolist():
                self._heard, self._planned = row, None

    def _next(self, catalog: Catalog, moment: Moment) -> _Next | None:
        """None once the way has been travelled."""
        if self._planned is None or self._planned[0] != moment:
            self._planned = moment, self._plan(catalog, moment)
        return self._planned[1]

    def _plan(self, catalog: Catalog, moment: Moment) -> _Next | None:
        course, end = moment.course, self._last
        taken, tried = _travelled(catalog, moment)
        left = _TRACKS - course.done if course.left is None else course.left
        # A session remembers only its last tracks, among which the end may no longer be.
        forgotten = course.left is None and course.done > len(moment.recent)
        if end is None or forgotten or end in tried[np.isin(tried, taken[:1]).cumsum() > 0]:
            return None

        starts = self._first, *taken[:1].tolist(), self._heard
        start = next((row for row in starts if row is not None and row != end), None)
        if start is None:
            rows = _far_from(catalog, end) if not course.done else np.arange(0)
            regrets = np.zeros(len(rows), np.float32)
        else:
            if self._route is None or self._route.rows[0] != start:
                steps = max(left + int(np.count_nonzero(taken != start)), 1)
                self._route = Route(catalog, start, end, steps)
            place = np.flatnonzero(np.isin(self._route.rows, taken)).max(initial=0)
            rows, regrets = self._route.regrets(int(place), left)

        score = np.full(len(catalog), -SCORE_LIMIT, np.float32)
        score[rows] = SCORE_LIMIT * (2 / (1 + regrets / _PASSABLE_REGRET) - 1)
        rows = rows[~np.isin(rows, tried)]
        due = end if left <= 1 else None
        if start is not None and start == self._first and not course.done and start not in tried:
            due, rows = start, np.append(start, rows)
        if due is not None:
            score[due] = SCORE_LIMIT
        return _Next(Leg(np.append(rows, end), due), score)


def _travelled(catalog: Catalog, moment: Moment) -> tuple[Rows, Rows]:
    """The rows of the present course, oldest first: without those skipped, and with them."""
    heard = len(moment.recent) - len(moment.unheard)
    places = [n for n, x in enumerate(moment.recent) if n >= heard or x not in moment.skipped]
    earlier = max(len(places) - moment.course.done, 0)
    since = places[earlier - 1] + 1 if earlier else 0
    taken = catalog.known_rows(moment.recent[n] for n in places[earlier:])
    return taken, catalog.known_rows(moment.recent[since:])


def _is_playable(catalog: Catalog, track: str) -> bool:
    return track in catalog.row_of and bool(catalog.playable[catalog.row_of[track]])


def _nearest_playable(catalog: Catalog, track: str) -> int | None:
    if _is_playable(catalog, track):
        return catalog.row_of[track]
    if track not in catalog.row_of or not catalog.playable.any():
        return None
    (away,) = distances(catalog.embedding, catalog.embedding[[catalog.row_of[track]]])
    return int(np.where(catalog.playable, away, np.inf).argmin())


def _far_from(catalog: Catalog, row: int) -> Rows:
    """The further half of the other playable rows, from which there is some way to go."""
    rows = np.setdiff1d(np.flatnonzero(catalog.playable), [row], assume_unique=True)
    (away,) = distances(catalog.embedding, catalog.embedding[[row]])
    return np.asarray(rows[np.argsort(away[rows])[len(rows) // 2 :]])
