"""How a listener's feeling follows the music: a population's line, which answers make their own.

On each axis, the feeling after a track is a drift, plus a share of the feeling before, plus a slope
on each of the track's eight features, plus noise. One line serves every cell and every target.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from undersong.domain.arrays import Floats
from undersong.guides.mood.music import FEATURES
from undersong.learn.averaging import Evidence, Hypotheses, posterior

# Judgements, as (factor, chance): a few people are moved far more than those of SiTunes were, and
# some answer more steadily or more wildly.
_RESPONSIVENESS = (1.0, 0.85), (2.5, 0.1), (6.0, 0.05)
_STEADINESS = (0.6, 0.15), (1.0, 0.73), (1.6, 0.1), (3.2, 0.02)

# A feeling that never faded would leave music nothing to do.
_MOST_PERSISTENCE = 0.95

_OWN = np.eye(2, len(FEATURES))
"""Each axis's own feature: valence for valence, and energy for arousal."""


@dataclass(frozen=True, slots=True, eq=False)
class Response:
    weights: Floats
    """(2, 10): for valence and arousal, the drift, the persistence and the slopes."""
    doubt: Floats
    """(2, 10, 10): the weights' covariance."""
    noise: Floats
    """(2,): the standard deviation of an answer about the line."""
    answers: float
    """How many of the listener's own it rests on."""

    @property
    def slopes(self) -> Floats:
        return self.weights[:, 2:]

    def unmoved(self, before: Floats) -> Floats:
        """Where (..., 2) feelings go during a track of average features."""
        return np.asarray(self.weights[:, 0] + self._persistence * before)

    def after(self, before: Floats, features: Floats) -> Floats:
        """The expected (..., 2) feelings after tracks of (..., 8) features."""
        return (self.unmoved(before) + features @ self.slopes.T).clip(-1, 1)

    def through(self, before: Floats, run: Floats) -> Floats:
        """The expected (2,) feeling `after` each of a run of (tracks, 8) features in turn."""
        pushes, feeling = self.unmoved(np.zeros(2)) + run @ self.slopes.T, before.tolist()
        for axis, persistence in enumerate(self._persistence.tolist()):
            for push in pushes[:, axis].tolist():
                feeling[axis] = min(max(push + persistence * feeling[axis], -1), 1)
        return np.array(feeling, float)

    @property
    def _persistence(self) -> Floats:
        return self.weights[:, 1].clip(0, _MOST_PERSISTENCE)


@dataclass(frozen=True, kw_only=True)
class Population:
    """Pairs are for valence and arousal. A spread is a standard deviation between people."""

    drift: tuple[float, float]
    persistence: tuple[float, float]
    slope: tuple[float, float]
    """On the axis's own feature, for one standard deviation of it. The others' are zero."""
    noise: tuple[float, float]
    drift_spread: float
    persistence_spread: float
    slope_spread: float
    other_spread: float

    @cached_property
    def mean(self) -> Floats:
        return np.column_stack([self.drift, self.persistence, _OWN * np.c_[list(self.slope)]])

    @cached_property
    def spreads(self) -> Floats:
        slopes = np.where(_OWN, self.slope_spread, self.other_spread)
        return np.hstack([[[self.drift_spread, self.persistence_spread]] * 2, slopes])

    def evidence(self, before: Floats, runs: Sequence[Floats], after: Floats) -> Evidence:
        """From (n, 2) feelings before and after n runs of tracks, each of (tracks, 8) features.

        Within a run nobody answered, so each track is credited with what remains of its effect.
        """
        inputs, values = np.zeros((2, len(runs), self.mean.shape[1])), np.zeros((2, len(runs)))
        for place, run in enumerate(runs):
            remains = np.power.outer(self.persistence, np.arange(len(run))[::-1])
            row = np.column_stack([remains.sum(1), remains[:, 0] * before[place], remains @ run])
            noisier = np.sqrt(np.square(remains).sum(axis=1))
            inputs[:, place] = row / noisier[:, None]
            values[:, place] = (after[place] - (row * self.mean).sum(axis=1)) / noisier
        return Evidence.of(inputs, values)

    def response(self, evidence: Evidence) -> Response:
        """What to believe of one member, which with no evidence is the population's own line."""
        shift, doubt, noise = posterior(self._hypotheses, evidence)
        return Response(self.mean + shift, doubt, noise, evidence.count)

    @cached_property
    def _hypotheses(self) -> Hypotheses:
        spreads, noises, chances = [], [], []
        for (factor, chance), (wildness, also) in product(_RESPONSIVENESS, _STEADINESS):
            wider = self.spreads.copy()
            wider[:, 2:] = np.hypot(factor * wider[:, 2:], (factor - 1) * self.mean[:, 2:])
            spreads.append(wider)
            noises.append(wildness * np.array(self.noise))
            chances.append(chance * also)
        return Hypotheses(np.array(spreads), np.array(noises), np.array(chances))


SITUNES = Population(
    drift=(0.146, 0.026),
    persistence=(0.616, 0.563),
    slope=(0.014, 0.054),
    noise=(0.219, 0.251),
    drift_spread=0.078,
    persistence_spread=0.164,
    slope_spread=0.025,
    other_spread=0.008,
)
"""As `studies.mood.situnes` fits it to 1,406 listens by 30 people, from the SiTunes authors."""

NO_EVIDENCE = SITUNES.evidence(np.zeros((0, 2)), [], np.zeros((0, 2)))
