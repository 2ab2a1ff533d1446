"""Simulated listeners, whose feelings follow a line of their own, with noise."""

from dataclasses import dataclass

import numpy as np

from undersong.domain.mood import EMOTIONS, Feeling
from undersong.guides.mood.plane import point
from undersong.guides.mood.response import SITUNES, Response

POPULATIONS = {"situnes": 1.0, "responsive": 4.0}
"""By how much the slopes of SiTunes, and the differences between people in them, are multiplied.
The responsive population is an invention: no data shows people who are moved so far."""

_NOISE_DRAWS = 256


@dataclass(frozen=True)
class Listener:
    truth: Response
    target: Feeling
    """The same for all of their journeys, which suits the paper's one policy for each target."""

    def somewhere_else(self, rng: np.random.Generator) -> Feeling:
        others = [feeling for feeling in EMOTIONS.values() if feeling != self.target]
        return others[rng.integers(len(others))]

    def hear(self, feeling: np.ndarray, features: np.ndarray, rng: np.random.Generator):
        """The (..., 2) feelings after a track."""
        noise = self.truth.noise * rng.normal(size=feeling.shape)
        return (self.truth.after(feeling, features) + noise).clip(-1, 1)

    def distance(self, start: Feeling, tracks: np.ndarray) -> float:
        """The expected distance from the target after (tracks, 8) features.

        The draws of noise are the same for every method, so that little of it enters a comparison.
        """
        rng, feelings = np.random.default_rng(0), np.tile(point(start), (_NOISE_DRAWS, 1))
        for features in tracks:
            feelings = self.hear(feelings, features, rng)
        return float(np.linalg.norm(feelings - point(self.target), axis=1).mean())


def prior_of(population: str) -> Response:
    """The distribution from which its listeners' lines are drawn."""
    scale = np.ones(SITUNES.mean.shape[1])
    scale[2:] = POPULATIONS[population]
    doubt = np.square(scale * SITUNES.spreads)[..., None] * np.eye(len(scale))
    return Response(scale * SITUNES.mean, doubt, np.array(SITUNES.noise), answers=0)


def listener(population: str, rng: np.random.Generator) -> Listener:
    prior, emotions = prior_of(population), list(EMOTIONS.values())
    weights = rng.normal(prior.weights, np.sqrt(prior.doubt.diagonal(axis1=1, axis2=2)))
    truth = Response(weights, np.zeros_like(prior.doubt), prior.noise, answers=np.inf)
    return Listener(truth, emotions[rng.integers(len(emotions))])
