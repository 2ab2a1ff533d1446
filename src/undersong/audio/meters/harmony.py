"""Which pitch classes a track uses, which it sounds together, and how fast they change."""

import numpy as np

from undersong.audio.blocks import Signal
from undersong.audio.families import HARMONY
from undersong.audio.spectra import LONG_FPS, Spectra, sounding
from undersong.domain.sound import Descriptor


class HarmonyMeter:
    """Keeps the chroma of every long frame."""

    def __init__(self) -> None:
        self._chroma: list[Signal] = []

    def hear(self, spectra: Spectra) -> None:
        self._chroma.append(spectra.chroma)

    def report(self) -> Descriptor:
        """`profile` sums to 1. The other fields are the same in every key.

        `intervals` are the mean magnitudes of the chroma's Fourier coefficients 1 to 6, from 0
        for noise to 1 for a single note: the third is high for triads, the fifth for diatonic
        music. `change` is the share of the chroma that moves in a second.
        """
        chroma = np.concatenate(self._chroma)
        power = np.square(chroma[sounding(chroma.sum(axis=1))])
        if len(power) <= LONG_FPS:
            return HARMONY.pack()
        shares = power / power.sum(axis=1, keepdims=True)
        return HARMONY.pack(
            profile=shares.mean(axis=0),
            intervals=np.abs(np.fft.rfft(shares)[:, 1:]).mean(axis=0),
            change=np.abs(shares[LONG_FPS:] - shares[:-LONG_FPS]).sum(axis=1).mean() / 2,
        )
