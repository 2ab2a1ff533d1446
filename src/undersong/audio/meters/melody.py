"""The pitch bihistogram (Van Balen, Bountouridis, Wiering and Veltkamp 2014)."""

import numpy as np
from numpy.typing import NDArray

from undersong.audio.blocks import Signal
from undersong.audio.families import MELODY
from undersong.audio.pitches import N_STEPS, STEPS_PER_OCTAVE
from undersong.audio.spectra import LONG_FPS, Spectra, sounding
from undersong.domain.sound import Descriptor

_WINDOW_S = 0.5  # as in the activity paper
# How much of each earlier frame lies within the window.
_LAG_WEIGHTS = np.minimum(np.arange(_WINDOW_S * LONG_FPS, 0, -1), 1)
# A melody is sought from A2 to A6: above most bass lines, and as high as a flute goes.
_CANDIDATES = np.arange(2 * STEPS_PER_OCTAVE, 6 * STEPS_PER_OCTAVE)


def _harmonic_sums() -> Signal:
    """(N_STEPS, n_candidates) weights that credit a pitch with its harmonics (Hermes 1988)."""
    above = np.subtract.outer(np.arange(N_STEPS), _CANDIDATES)
    weights = sum(
        0.84 ** (number - 1)
        * np.maximum(1 - abs(above - STEPS_PER_OCTAVE * np.log2(number)) / 2, 0)
        for number in range(1, 7)
    )
    return np.asarray(weights, np.float32)


_HARMONIC_SUMS = _harmonic_sums()


class MelodyMeter:
    """Keeps the most salient pitch of every long frame, and its salience."""

    def __init__(self) -> None:
        self._pitches: list[NDArray[np.intp]] = []
        self._saliences: list[Signal] = []

    def hear(self, spectra: Spectra) -> None:
        lowest = _CANDIDATES[0]
        salience = spectra.pitches[:, lowest:] @ _HARMONIC_SUMS[lowest:]
        self._pitches.append(salience.argmax(axis=1))
        self._saliences.append(salience.max(axis=1))

    def report(self) -> Descriptor:
        """Cell (i, j) is how often pitch i sounded shortly before pitch j, from 0 to 1.

        Pitches are folded into one octave, and counted in steps above the commonest.
        """
        voiced = sounding(np.concatenate(self._saliences))
        if not voiced.any():
            return MELODY.pack()
        pitches = np.concatenate(self._pitches) % STEPS_PER_OCTAVE
        pitches = (pitches - np.bincount(pitches[voiced]).argmax()) % STEPS_PER_OCTAVE
        counts = np.zeros((STEPS_PER_OCTAVE, STEPS_PER_OCTAVE))
        for lag, weight in enumerate(_LAG_WEIGHTS, 1):
            both = voiced[:-lag] & voiced[lag:]
            np.add.at(counts, (pitches[:-lag][both], pitches[lag:][both]), weight)
        np.fill_diagonal(counts, 0)
        return MELODY.pack(bihistogram=counts / (counts.max() or 1))
