"""Several guides' scores made one, so that a track must suit them all and no scale counts.

A journey's scores span the whole range and the weather's a tenth of it, so a sum would follow the
journey alone. Each guide is asked instead how much of the library it clearly prefers to a track.
A firm aim, such as a cadence, keeps its own scores: to be nearly in step is of no use.
"""

from collections.abc import Sequence
from functools import cached_property, reduce

import numpy as np

from undersong.domain.catalog import Catalog, Column, Mask, Rows
from undersong.domain.guide import SCORE_LIMIT, Guide, Moment

CLEARLY = 0.05
"""A smaller difference in score is no preference, so ranks make nothing of a guide's noise."""
POWER = 2.0
"""Of the norm of the guides' shares. It and `CLEARLY` were chosen by `studies.combined.lists`."""
WELL_SUITED = 1 / 3
"""The best third."""

# Enough to know a percentile to within two points.
_SAMPLE = 2048
# Scores are looked up in steps that are far finer than `CLEARLY`.
_STEPS = 1024
_EDGES = np.linspace(-SCORE_LIMIT, SCORE_LIMIT, _STEPS + 1)


class Voice:
    """One guide's scores at one moment."""

    def __init__(
        self, guide: Guide, score: Column, sample: Rows, clearly: float, power: float
    ) -> None:
        self.guide, self.score, self._sample = guide, score, sample
        self._clearly, self._power = clearly, power

    @cached_property
    def has_opinion(self) -> bool:
        return bool(len(self._sample) and np.ptp(self.score) > self._clearly)

    def outranked(self, rows: Rows | int) -> Column:
        """For these rows, the share of the playable tracks that the guide clearly prefers."""
        return _looked_up(self._shares, self.score[rows])

    @cached_property
    def shortfall(self) -> Column:
        """For every row, that share raised to the power of the norm."""
        return _looked_up(self._shares**self._power, self.score)

    def suits(self, rows: Rows) -> Mask:
        if self.guide.aim.firm:
            return self.score[rows] >= 0
        return self.outranked(rows) < WELL_SUITED

    @cached_property
    def _shares(self) -> Column:
        no_better = np.searchsorted(np.sort(self.score[self._sample]), _EDGES + self._clearly)
        return np.asarray(1 - no_better / len(self._sample), np.float32)


def _looked_up(by_step: Column, score: Column) -> Column:
    steps = (score + SCORE_LIMIT) * (_STEPS / (2 * SCORE_LIMIT))
    return by_step.take(steps.astype(np.intp), mode="clip")


class Panel:
    """The guides of one situation, fitted to one catalog."""

    def __init__(
        self,
        guides: Sequence[Guide],
        catalog: Catalog,
        *,
        power: float = POWER,
        clearly: float = CLEARLY,
    ) -> None:
        self._guides, self._catalog, self._power, self._clearly = guides, catalog, power, clearly
        playable = np.flatnonzero(catalog.playable)
        self.sample: Rows = playable[:: len(playable) // _SAMPLE + 1]
        """Playable rows that stand for all of them."""
        self._last: dict[int, Voice] = {}

    def voices(self, moment: Moment) -> list[Voice]:
        """One a guide. A guide that gives the same array as before is not ranked again."""
        for place, guide in enumerate(self._guides):
            score = guide.score(self._catalog, moment)
            if place not in self._last or self._last[place].score is not score:
                self._last[place] = Voice(guide, score, self.sample, self._clearly, self._power)
        return list(self._last.values())

    def joined(self, voices: Sequence[Voice]) -> Column:
        """A new array, on one guide's scale. A guide that alone has an opinion is left as it is."""
        joined = np.zeros(len(self._catalog), np.float32)
        if len(voices) < 2 or len(voices := [x for x in voices if x.has_opinion] or voices) < 2:
            return sum((voice.score for voice in voices), joined)
        if leanings := [x for x in voices if x.has_opinion and not x.guide.aim.firm]:
            shortfall = reduce(np.add, (x.shortfall for x in leanings)) ** (1 / self._power)
            joined += SCORE_LIMIT * (1 - 2 * shortfall)
        if firm := [x.score for x in voices if x.has_opinion and x.guide.aim.firm]:
            # The strongest objection counts twice, so that leanings seldom make up for it.
            joined += sum(firm) + np.minimum(reduce(np.minimum, firm), 0)
        return joined
