"""How far each track is expected to carry this listener towards a feeling."""

from functools import cached_property

import numpy as np

from undersong.domain.arrays import Floats
from undersong.domain.catalog import Column
from undersong.guides.mood import plane, policy
from undersong.guides.mood.music import Music
from undersong.guides.mood.plane import SIDE
from undersong.guides.mood.response import Response
from undersong.learn.backward import sweep

# Tracks' effects are rounded to this many levels an axis, so that valuing them is one look-up.
_LEVELS = 48


class Steering:
    """One belief about the listener, applied to one library."""

    def __init__(self, music: Music, response: Response, requests: Floats) -> None:
        self.response, self._music, self._requests = response, music, requests

    def prospects(self, target: Floats, preference: Floats) -> Floats:
        """What it is worth to reach each cell, beyond its distance, under the best policy."""
        world = policy.world(self.response, self._requests, target, preference)
        return np.asarray(preference + world.discount * sweep(world, policy.HORIZON).max(axis=1))

    def gain(self, feeling: Floats, target: Floats, prospects: Floats) -> Column:
        """Each track's Q-value above the average track's, in distance saved now and later."""
        levels, level_of = self._effects
        noise = self.response.noise
        after = (self.response.unmoved(feeling)[:, None] + levels).clip(-1, 1)
        across, up = np.square(after - target[:, None])
        # Noise leaves a listener some way off even when the aim is true.
        distance = np.sqrt(across[:, None] + up + np.pi / 4 * noise @ noise)
        by_valence, by_arousal = (plane.bands(after[axis], noise[axis]) for axis in (0, 1))
        later = by_valence @ prospects.reshape(SIDE, SIDE) @ by_arousal.T
        value = (later - distance).astype(np.float32)
        return np.asarray((value - value.take(level_of[self._music.sample]).mean()).take(level_of))

    @cached_property
    def curiosity(self) -> Column:
        """How much an answer after each track would teach, in standard deviations among tracks.

        It is the fall in the doubt about all tracks' effects (Cohn's criterion, 1996).
        """
        features, sample = self._music.features, self._music.sample
        spread = np.cov(features[:, sample], bias=True)
        shared = self.response.doubt[:, 2:]
        form = np.einsum("aji,jk,akl,a->il", shared, spread, shared, self.response.noise**-2)
        form = form.astype(np.float32)
        taught = np.einsum("ij,ij->j", form[2:, 2:] @ features, features)
        taught = np.sqrt(np.maximum(taught + 2 * form[0, 2:] @ features + form[0, 0], 0))
        return np.asarray((taught - taught[sample].mean()) / (taught[sample].std() or 1))

    @cached_property
    def _effects(self) -> tuple[Floats, np.ndarray]:
        """(2, levels) shifts of feeling, and each track's place in the table of their pairs."""
        effects = self.response.slopes.astype(np.float32) @ self._music.features
        low, high = effects.min(axis=1, keepdims=True), effects.max(axis=1, keepdims=True)
        size = np.maximum(high - low, 1e-6) / (_LEVELS - 1)
        across, up = ((effects - low) / size + 0.5).astype(np.intp)
        return low + size * np.arange(_LEVELS, dtype=float), across * _LEVELS + up
