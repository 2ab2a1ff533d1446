"""A list: track after track with no feedback between them, and each track once."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

import numpy as np

from undersong.domain.catalog import Column, Mask, Rows
from undersong.domain.guide import Course, Moment
from undersong.mix import length
from undersong.mix.choice import NEXT_MOVEMENT, Choice, Mix
from undersong.mix.standings import Standings

# At most one track in so many comes from the last lists.
_ONE_REPEAT_IN = 5


def sequence(
    mix: Mix,
    moment: Moment,
    rng: np.random.Generator,
    *,
    lately: Collection[str] = (),
    usable: Callable[[str], object] = bool,
) -> Iterator[Choice]:
    """Until the moment's course has been run, or else the library has.

    `lately` are the tracks of the last lists. A track that is not `usable` is passed over.
    """
    catalog = mix.catalog
    allowed, repeats = mix.rules.allowed(moment.at).copy(), 0
    allowed[catalog.known_rows(moment.recent)] = False
    stale, sung = np.zeros((2, len(catalog)), bool)
    stale[catalog.known_rows(lately)] = True
    while allowed.any() and not _is_run(course := moment.course, mix.usual_s):
        row, why = mix.movement_due(allowed, moment), [NEXT_MOVEMENT]
        if row is None or catalog.duration_s[row] > (course.left_s or np.inf) + length.TOLERANCE_S:
            # A second version of a song comes only when nothing else is left.
            unsung = allowed & ~sung
            standings = mix.standings(
                mix.rules.openers(unsung if unsung.any() else allowed), moment
            )
            may_repeat = not lately or (repeats + 1) * _ONE_REPEAT_IN <= course.done + 1
            rows = _candidates(standings, None if may_repeat else stale, catalog.duration_s, course)
            if not len(rows):
                return
            row, why = mix.draw(rows, standings, moment, rng), []
        allowed[row] = False
        if usable(catalog.ids[row]):
            yield mix.choice(row, moment, *why)
            repeats += stale[row]
            sung |= catalog.song == catalog.song[row]
            moment = _after(moment, catalog.ids[row], float(catalog.duration_s[row]))


def _is_run(course: Course, usual_s: float) -> bool:
    if course.left_s is None:
        return course.left == 0
    return course.done > 0 and course.left_s <= min(length.TOLERANCE_S, usual_s / 2)


def _candidates(
    standings: Standings, stale: Mask | None, lengths_s: Column, course: Course
) -> Rows:
    """Suitable tracks that are fresh and fit the length, or the next best thing."""
    pool = None if course.left_s is None else standings.best(length.POOL)

    def fitting(rows: Rows) -> Rows:
        if pool is None or course.left_s is None or not len(rows):
            return rows
        return rows[length.leaves_a_way(lengths_s, rows, pool, course.left_s)]

    def fresh(rows: Rows) -> Rows:
        return rows if stale is None else rows[~stale[rows]]

    def circles() -> Iterator[Rows]:
        yield fresh(standings.suitable())
        yield fresh(standings.passable())
        yield standings.passable()
        if not course.done or (course.left_s or 0) > length.TOLERANCE_S:
            yield np.flatnonzero(standings.allowed)

    for circle in circles():
        if len(rows := fitting(circle)):
            return rows
    return _nearer(standings.passable(), lengths_s, course)


def _nearer(rows: Rows, lengths_s: Column, course: Course) -> Rows:
    """Where no way lands on the length, the tracks that come nearer to it. A list has one."""
    nearer = rows[lengths_s[rows] < 2 * (course.left_s or 0)]
    return nearer if len(nearer) or course.done else rows[[np.argmin(lengths_s[rows])]]


def _after(moment: Moment, track: str, length_s: float) -> Moment:
    course = moment.course
    return replace(
        moment,
        recent=(*moment.recent, track),
        unheard=(*moment.unheard, track),
        course=Course(
            done=course.done + 1,
            done_s=course.done_s + length_s,
            left=None if course.left is None else course.left - 1,
            left_s=None if course.left_s is None else course.left_s - length_s,
        ),
    )
