"""A list: track after track with no feedback between them, and each track once."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

import numpy as np

from undersong.domain.catalog import Column, Mask, Rows
from undersong.domain.guide import Course, Leg, Moment
from undersong.mix import length
from undersong.mix.choice import Choice, Mix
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
    """Until the moment's course has been run or a way has reached its end, or the library has.

    `lately` are the tracks of the last lists. A track that is not `usable` is passed over.
    """
    catalog = mix.catalog
    allowed, repeats = mix.rules.allowed(moment.at).copy(), 0
    allowed[catalog.known_rows(moment.recent)] = False
    stale, sung = np.zeros((2, len(catalog)), bool)
    stale[catalog.known_rows(lately)] = True
    while allowed.any() and moment.course.left != 0:
        course, leg = moment.course, mix.leg(allowed, moment)
        if leg:
            standings = mix.standings(allowed, moment)
            rows = mix.strides(_landing(leg, catalog.duration_s, course), moment)
        elif _time_is_up(course, mix.usual_s):
            return
        elif len(rows := _movement(mix, allowed, moment)):
            standings = None
        else:
            # A second version of a song comes only when nothing else is left.
            unsung = allowed & ~sung
            standings = mix.standings(
                mix.rules.openers(unsung if unsung.any() else allowed), moment
            )
            may_repeat = not lately or (repeats + 1) * _ONE_REPEAT_IN <= course.done + 1
            rows = _candidates(standings, None if may_repeat else stale, catalog.duration_s, course)
            if not len(rows):
                return
        row = mix.draw(rows, standings, moment, rng) if standings else int(rows[0])
        allowed[row] = False
        if not usable(catalog.ids[row]):
            continue
        yield mix.choice(row, moment, standings)
        if leg and row == leg.end:
            return
        repeats += stale[row]
        sung |= catalog.song == catalog.song[row]
        moment = _after(moment, catalog.ids[row], float(catalog.duration_s[row]))


def _movement(mix: Mix, allowed: Mask, moment: Moment) -> Rows:
    """The row that goes on with a work, if there is one and time for it."""
    row, left_s = mix.movement_due(allowed, moment), moment.course.left_s or np.inf
    if row is None or mix.catalog.duration_s[row] > left_s + length.TOLERANCE_S:
        return np.arange(0)
    return np.array([row])


def _landing(leg: Leg, lengths_s: Column, course: Course) -> Leg:
    """The steps after which the way can still end on the list's length, if any can."""
    if course.left_s is None or leg.due not in (None, leg.end):
        return leg
    lands = length.lands_along(lengths_s[leg.rows], course.left_s)
    if not lands.any():
        return leg
    return Leg(np.append(leg.rows[:-1][lands[:-1]], leg.end), leg.due if lands[-1] else None)


def _time_is_up(course: Course, usual_s: float) -> bool:
    if course.left_s is None:
        return False
    return course.done > 0 and course.left_s <= min(length.TOLERANCE_S, usual_s / 2)


def _candidates(
    standings: Standings, stale: Mask | None, lengths_s: Column, course: Course
) -> Rows:
    """Suitable tracks that are fresh and fit the length, or the next best thing."""
    pool = None if course.left_s is None else standings.best(length.POOL)

    def fitting(rows: Rows) -> Rows:
        if pool is None or course.left_s is None or not len(rows):
            return rows
        rows = rows[length.leaves_a_way(lengths_s, rows, pool, course.left_s)]
        if len(rows) and len(good := np.intersect1d(pool, rows)) > 1:
            # Or the landing might be left to the poorest of the pool.
            safer = rows[length.leaves_a_way(lengths_s, rows, good, course.left_s)]
            return safer if len(safer) else rows
        return rows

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
