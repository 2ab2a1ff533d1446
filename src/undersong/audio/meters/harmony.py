"""Which pitch classes a track uses and sounds together, its key and its commonest chord."""

import numpy as np

from undersong.audio.blocks import Signal
from undersong.audio.families import HARMONY
from undersong.audio.pitches import fold
from undersong.audio.spectra import LONG_FPS, TINY, Spectra, pool, sounding
from undersong.audio.tonality import commonest_chord, key_correlations, pitch_classes, tuning
from undersong.domain.sound import Descriptor

_CHORD_FRAMES = 2 * LONG_FPS  # as in the activity paper


class HarmonyMeter:
    """Keeps the chroma of every long frame, and its peaks folded into one octave."""

    def __init__(self) -> None:
        self._chroma: list[Signal] = []
        self._steps: list[Signal] = []

    def hear(self, spectra: Spectra) -> None:
        self._chroma.append(spectra.chroma)
        self._steps.append(fold(spectra.pitches))

    def report(self) -> Descriptor:
        """Silent frames are left out, and it takes two seconds of sound to know anything."""
        chroma = np.concatenate(self._chroma)
        heard = sounding(chroma.sum(axis=1))
        if heard.sum() < _CHORD_FRAMES:
            return HARMONY.pack()
        return HARMONY.pack(
            **_colour(chroma[heard]), **_tonality(np.concatenate(self._steps)[heard])
        )


def _colour(chroma: Signal) -> dict[str, Signal]:
    """`profile` sums to 1. The other fields are the same in every key.

    `intervals` are the mean magnitudes of the chroma's Fourier coefficients 1 to 6, from 0
    for noise to 1 for a single note: the third is high for triads, the fifth for diatonic
    music. `change` is the share of the chroma that moves in a second.
    """
    power = np.square(chroma)
    shares = power / power.sum(axis=1, keepdims=True)
    return {
        "profile": shares.mean(axis=0),
        "intervals": np.abs(np.fft.rfft(shares)[:, 1:]).mean(axis=0),
        "change": np.abs(shares[LONG_FPS:] - shares[:-LONG_FPS]).sum(axis=1).mean() / 2,
    }


def _tonality(steps: Signal) -> dict[str, float]:
    steps = steps / (steps.sum(axis=1, keepdims=True) + TINY)
    sharp = tuning(steps.sum(axis=0))
    classes = pitch_classes(steps, sharp)
    fits = key_correlations(classes.sum(axis=0))
    key_minor, key = divmod(int(fits.argmax()), 12)
    chord_minor, chord = divmod(commonest_chord(pool(classes, _CHORD_FRAMES)), 12)
    return {
        "tuning_cents": 100 * sharp,
        "key": key,
        "key_minor": key_minor,
        "key_strength": fits.max(),
        "major_margin": fits[:12].max() - fits[12:].max(),
        "chord": chord,
        "chord_minor": chord_minor,
    }
