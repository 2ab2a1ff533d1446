"""A simulated listener's concentration over a sitting, and what the estimator makes of it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from studies.focus.workers import Minutes, Worker
from undersong.domain.listen import Concentration
from undersong.guides.focus.concentration.estimator import Estimator

_STRETCH_MINUTES = 2
# In standard deviations: where the average worker's answer passes from 3 to 4.
_HIGH_ABOVE = 0.25


@dataclass(frozen=True, slots=True)
class Day:
    """One value for each stretch of work."""

    truth: list[bool]
    readings: list[Concentration | None]

    @classmethod
    def draw(cls, minutes: Minutes, length_s: float, rng: np.random.Generator) -> Self:
        """At one real participant's rates of input, and with no answers for the estimator."""
        worker, estimator = Worker(minutes, rng), Estimator()
        works = [worker.work(_STRETCH_MINUTES) for _ in range(_stretch(length_s) + 1)]
        return cls(
            [work.concentration > _HIGH_ABOVE for work in works],
            [None, *(estimator.read(work.counts).concentration for work in works)],
        )

    def high(self, elapsed_s: float) -> bool:
        return self.truth[_stretch(elapsed_s)]

    def estimate(self, elapsed_s: float) -> Concentration | None:
        """From the last stretch that is complete."""
        return self.readings[_stretch(elapsed_s)]


def _stretch(elapsed_s: float) -> int:
    return int(elapsed_s / 60 / _STRETCH_MINUTES)
