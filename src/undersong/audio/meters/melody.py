"""The pitch bihistogram (Van Balen, Bountouridis, Wiering and Veltkamp 2014)."""

import math

import numpy as np
from numpy.typing import NDArray

from undersong.audio.families import MELODY
from undersong.audio.signals.blocks import Signal
from undersong.audio.signals.pitches import STEPS_PER_OCTAVE
from undersong.audio.signals.spectra import LONG_FPS, Spectra, sounding
from undersong.domain.sound import Descriptor

_WINDOW_S = 0.5  # as in the activity paper
# How much of each earlier frame lies within the window.
_LAG_WEIGHTS = np.minimum(np.arange(_WINDOW_S * LONG_FPS, 0, -1), 1)
# A melody is sought from A2 to A6: above most bass lines, and as high as a flute goes.
_LOWEST, _N_CANDIDATES = 2 * STEPS_PER_OCTAVE, 4 * STEPS_PER_OCTAVE
# A pitch is credited with its first harmonics, each 0.84 times the one before (Hermes 1988).
_HARMONICS = [(round(STEPS_PER_OCTAVE * math.log2(n)), 0.84 ** (n - 1)) for n in range(1, 6)]


class MelodyMeter:
    """Keeps the most salient pitch of every long frame, and its salience."""

    def __init__(self) -> None:
        self._pitches: list[NDArray[np.intp]] = []
        self._saliences: list[Signal] = []

    def hear(self, spectra: Spectra) -> None:
        salience = _salience(spectra.pitches)
        self._pitches.append(salience.argmax(axis=0))
        self._saliences.append(salience.max(axis=0))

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


def _salience(pitches: Signal) -> Signal:
    """From (n_frames, N_STEPS) peaks, (_N_CANDIDATES, n_frames) evidence of a note."""
    peaks = pitches.T[_LOWEST - 1 :].copy()
    spread = peaks[1:-1] + (peaks[:-2] + peaks[2:]) / 2  # No harmonic falls exactly on a step.
    salience = np.zeros((_N_CANDIDATES, len(pitches)), np.float32)
    for steps, weight in _HARMONICS:
        harmonics = spread[steps : steps + _N_CANDIDATES]
        salience[: len(harmonics)] += weight * harmonics
    return salience
