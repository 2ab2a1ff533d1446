"""Music whose beat falls on a runner's steps."""

import numpy as np

from undersong.domain.catalog import Catalog, Column
from undersong.domain.guide import Aim, Moment, Request, Tell
from undersong.domain.history import History
from undersong.domain.listen import Listen

_STEPS_A_BEAT = {1.0: "one step to a beat", 2.0: "two steps to a beat", 0.5: "two beats to a step"}

# By judgement, a runner can bend their stride to a beat that is this share off.
_TOLERANCE = 0.03
# The score by how far off a tempo is. It is nearly level within the tolerance, so that the activity
# chooses among those, and it keeps falling to the furthest that a tempo can be from an octave.
_OFF, _SCORES = (0, _TOLERANCE, 0.045, 0.12, 0.42), (2.0, 1.5, -1.0, -2.4, -3.0)

# Music in free time has a tempo too. About its 10th and 30th percentiles of danceability.
_FAINT, _PLAIN = 0.2, 0.45
_FAINT_WORTH = 0.5
# A session with no end is short of music with fewer tracks than this.
_ENOUGH = 10


class CadenceGuide:
    """Matches tempo, its half and its double. There is nothing to learn."""

    def __init__(self, cadence: int) -> None:
        self._cadence = cadence
        self.aim = Aim(f"a pace of {cadence} steps a minute", firm=True)

    def fit(self, history: History, catalog: Catalog) -> None:
        bpm = np.where(catalog.bpm > 0, catalog.bpm, np.float32(np.inf))
        self._steps_a_beat = np.exp2(
            np.log2(np.maximum(self._cadence / bpm, 0.5)).round().clip(-1, 1)
        )
        self._off = np.abs(bpm * self._steps_a_beat / self._cadence - 1)
        """As a share of the cadence, and infinite where there is no tempo."""
        beat = np.interp(catalog.danceability, (_FAINT, _PLAIN), (_FAINT_WORTH, 1))
        above_worst = np.interp(self._off, _OFF, _SCORES) - _SCORES[-1]
        self._score = (_SCORES[-1] + np.nan_to_num(beat, nan=1) * above_worst).astype(np.float32)

    def observe(self, listen: Listen, catalog: Catalog) -> None:
        pass

    def score(self, catalog: Catalog, moment: Moment) -> Column:
        return np.asarray(self._score)

    def explain(self, track: str, catalog: Catalog, moment: Moment) -> str:
        row = catalog.row_of[track]
        if np.isinf(self._off[row]):
            return "No beat was found in it, so it may not match your steps."
        bpm, steps_a_beat = float(catalog.bpm[row]), float(self._steps_a_beat[row])
        tempo = f"{bpm:.0f} beats a minute"
        if self._off[row] > _TOLERANCE:
            pace = "slow" if bpm * steps_a_beat < self._cadence else "fast"
            return f"{tempo}, which is {self._off[row]:.0%} too {pace} for your steps."
        doubt = ", though the beat is faint" if catalog.danceability[row] < _FAINT else ""
        return f"{tempo}: {_STEPS_A_BEAT[steps_a_beat]}{doubt}."

    def requests(self, track: str, catalog: Catalog, moment: Moment) -> list[Request]:
        course, steps = moment.course, f"{self._cadence} steps a minute"
        count = int((catalog.playable & (self._off <= _TOLERANCE)).sum())
        needed = course.done + course.left if course.left else _ENOUGH
        if count < min(needed, int(catalog.playable.sum())):
            few = {0: "No track here matches", 1: "Only 1 track here matches"}.get(
                count, f"Only {count} tracks here match"
            )
            return [] if course.done else [Tell(f"{few} {steps}, so some will be out of step.")]
        if self._off[catalog.row_of[track]] > _TOLERANCE:
            return [Tell(f"Too few tracks at {steps} suit this, so some will be out of step.")]
        return []
