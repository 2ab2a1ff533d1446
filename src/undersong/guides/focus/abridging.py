"""Where to leave a track (section 3.2.1), and when there is no more need to (section 6.4)."""

import numpy as np

from undersong.domain.catalog import Catalog
from undersong.domain.guide import EndEarly
from undersong.domain.history import History
from undersong.domain.situation import System
from undersong.taste.reactions import Reaction, reactions_for_guides

SHORTEST_S = 30.0
"""Nobody can judge a track in less (section 3.2.1)."""

# Cutting off less than this would sound like a fault, and leave nothing to keep listening to.
_WORTH_CUTTING_S = 10.0

# Section 6.4 finds 10 or 20 tracks enough. Abridging lasts between these many, and ends as soon
# as a run of tracks has needed no press.
_FEWEST_ABRIDGED, _MOST_ABRIDGED, _QUIET_RUN = 15, 25, 5

# Page's cumulative sum, of skips beyond the listener's usual share and this allowance. Someone
# who seldom skips sets it off with four or five in a row, and a steady skipper hardly ever does.
_ALLOWANCE, _ALARM = 0.15, 3.0
_USUAL_OVER = 100
# What came before this many reactions has left no trace in any of that.
_LOOK_BACK = 30 * _USUAL_OVER


def abridge(track: str, catalog: Catalog) -> list[EndEarly]:
    """The request to end the track with its first chorus, if that is worth doing."""
    row = catalog.row_of[track]
    start_s, end_s = catalog.audible[row]
    cut_s = np.maximum(catalog.first_chorus_end_s[row], start_s + SHORTEST_S)
    # With no chorus the cut is NaN, and the track plays whole.
    return [EndEarly(round(float(cut_s), 2))] if cut_s < end_s - _WORTH_CUTTING_S else []


class StandardMode:
    """Whether enough is known for tracks to play whole, from the reactions given at work."""

    def __init__(self) -> None:
        self.on = False
        self._judged = self._abridged = self._quiet = 0
        self._usual_skips = self._excess_skips = 0.0

    def add(self, history: History) -> None:
        """Take in listens that are newer than all so far."""
        reaction = reactions_for_guides(history)
        at_work = history.in_focus & (history.system != System.FMR_3.value)
        told = reaction[at_work & (reaction != Reaction.UNTOLD)][-_LOOK_BACK:]
        skips, presses = told == Reaction.SKIPPED, told != Reaction.LET_PLAY
        for skipped, pressed in zip(skips.tolist(), presses.tolist(), strict=True):
            self._judged += 1
            self._usual_skips += (skipped - self._usual_skips) / min(self._judged, _USUAL_OVER)
            self._quiet = 0 if pressed else self._quiet + 1
            self.on = not self._skips_have_risen(skipped) if self.on else self._knows_enough()

    def _knows_enough(self) -> bool:
        self._abridged, self._excess_skips = self._abridged + 1, 0.0
        return self._abridged >= (_FEWEST_ABRIDGED if self._quiet >= _QUIET_RUN else _MOST_ABRIDGED)

    def _skips_have_risen(self, skipped: bool) -> bool:
        excess = self._excess_skips + skipped - self._usual_skips - _ALLOWANCE
        self._abridged, self._excess_skips = 0, max(excess, 0.0)
        return excess > _ALARM
