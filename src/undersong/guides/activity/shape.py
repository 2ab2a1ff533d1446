"""How lively the music should be as time passes. Liveliness is in normal scores.

A profile says what belongs in an activity's playlists at all. A shape says which of that is due.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from undersong.domain.catalog import Column, Mask, Rows
from undersong.domain.guide import Course

# The log odds that a track loses for each unit beyond a limit, which outweighs profile and pull.
_STEEP = 12.0
# A shape plans with no more tracks than this.
_MOST_CHOICES = 2000

# A warm-up or a cool-down takes this share of the whole, but no longer than this.
_RAMP_SHARE, _LONGEST_RAMP_S = 0.15, 480.0
# The peak is as lively as this share of the library, the best suited, is on average.
_PEAK_SHARE = 0.05
# The very start lies this many of the library's standard deviations below it.
_RAMP_DEPTH = 1.3
# But it takes no track that is further than this behind the best, as the median of music is.
_PASSABLE = 8.0
_SONG_S = 210.0

# Where there is no end, the music has wound down after so many tracks.
_WINDING_TRACKS = 12
# In a large library it winds down through this share, so that the descent can be heard.
_WINDING_SHARE = 0.02


class Stage(Enum):
    STEADY = auto()
    WARM_UP = auto()
    COOL_DOWN = auto()
    WINDING_DOWN = auto()


@dataclass(frozen=True, slots=True)
class Limit:
    """The liveliest track that a ramp takes, or the calmest that a wind-down takes yet."""

    stage: Stage = Stage.STEADY
    level: float = 0.0


class Shape:
    """The same from start to end."""

    PULL = 0.0
    """The log odds that each unit of liveliness gains, as far as the limit lets it."""
    DEAREST = np.inf
    """The most that a track loses by going beyond the limit."""

    def __init__(self, liveliness: Column, odds: Column, usable: Mask) -> None:
        """The `odds` of every row include the pull."""
        self._liveliness, self._odds, self._usable = liveliness, odds, usable
        self._count = int(np.count_nonzero(usable))

    @cached_property
    def _best(self) -> Rows:
        rows = np.flatnonzero(self._usable)
        if len(rows) > _MOST_CHOICES:
            rows = rows[np.argpartition(-self._odds[rows], _MOST_CHOICES)[:_MOST_CHOICES]]
        return rows[np.argsort(-self._odds[rows], kind="stable")]

    def limit(self, course: Course, spent: Rows) -> Limit:
        """For the next track. `spent` are rows that were heard too lately to count on."""
        return Limit()

    def tracks_in(self, left_s: float, lengths_s: Column, spent: Rows) -> int:
        """How many of the best tracks fill this time. Calm pieces are often shorter than most."""
        ends_s = lengths_s[self._unspent(spent)].cumsum()
        return int(np.abs(ends_s - left_s).argmin()) + 1 if len(ends_s) else 1

    def odds(self, limit: Limit) -> Column:
        if limit.stage is Stage.STEADY:
            return self._odds
        beyond = np.sign(self.PULL).item() * (self._liveliness - limit.level)
        return np.asarray(self._odds - (_STEEP * beyond).clip(0, self.DEAREST))

    def _unspent(self, spent: Rows) -> Rows:
        return self._best[~np.isin(self._best, spent)]


class Effort(Shape):
    """Warm up, peak and cool down. Each track is judged by where its middle falls."""

    PULL = 2.0
    DEAREST = _PASSABLE  # A dance is still a better cool-down than a lullaby.

    @cached_property
    def _spread(self) -> float:
        return float(self._liveliness[self._usable].std())

    @cached_property
    def _gentlest(self) -> float:
        """A library with nothing between lullabies and dances warms up with a dance."""
        passable = self._usable & (self._odds >= self._odds[self._best[0]] - _PASSABLE)
        return float(self._liveliness[passable].min())

    def limit(self, course: Course, spent: Rows) -> Limit:
        if course.left_s is None or not course.left:
            ramp_s, half_s, after_s = _LONGEST_RAMP_S, _SONG_S / 2, np.inf
        else:
            ramp_s = min(_RAMP_SHARE * (course.done_s + course.left_s), _LONGEST_RAMP_S)
            half_s = course.left_s / course.left / 2
            after_s = course.left_s - half_s
        before_s = course.done_s + half_s
        nearest_s = max(min(before_s, after_s), 0)
        if nearest_s >= ramp_s or not self._count:
            return Limit()
        peak = float(self._liveliness[self._best[: int(_PEAK_SHARE * self._count) + 1]].mean())
        level = peak - (1 - nearest_s / ramp_s) * _RAMP_DEPTH * self._spread
        level = max(level, self._gentlest)
        return Limit(Stage.WARM_UP if before_s < after_s else Stage.COOL_DOWN, level)


class WindDown(Shape):
    """Of the tracks that will be needed, play the liveliest first and keep the calmest for last.

    Taking the best first would make a small library's list grow livelier as it went.
    """

    PULL = -3.0

    def limit(self, course: Course, spent: Rows) -> Limit:
        left = _WINDING_TRACKS - course.done if course.left is None else course.left
        unspent = self._unspent(spent)
        if left < 2 or not len(unspent):
            return Limit()
        options = max(int(_WINDING_SHARE * self._count / (course.done + left)), 1)
        needed = self._liveliness[unspent[: left * options]]
        return Limit(Stage.WINDING_DOWN, float(np.quantile(needed, 1 - 1 / left, method="higher")))


def shape_of(activity: str) -> type[Shape]:
    return {"exercising": Effort, "running": Effort, "sleeping": WindDown}.get(activity, Shape)
