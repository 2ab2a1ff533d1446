"""Rhythm Patterns and the Rhythm Histogram (Lidy and Rauber 2005): how loudness fluctuates."""

import numpy as np

from undersong.audio.families import PATTERN
from undersong.audio.signals.blocks import Signal
from undersong.audio.signals.sones import N_BARKS, bark_filters, sones
from undersong.audio.signals.spectra import SHORT_FPS, SHORT_SIZE, Spectra, sounding
from undersong.domain.sound import Descriptor

# The authors' segments are 2**18 samples at 44.1 kHz, or 5.94 s.
_SEGMENT = round(2**18 / 44_100 * SHORT_FPS)
MODULATIONS_HZ = np.arange(1, 61) * SHORT_FPS / _SEGMENT
"""The frequency of each column, from 0.17 to 10.1 Hz."""
_PHASES = 2 * np.pi * np.outer(np.arange(_SEGMENT) / SHORT_FPS, MODULATIONS_HZ)
_FOURIER = np.asarray(np.exp(-1j * _PHASES) * 2 / _SEGMENT, np.complex64).view(np.float32)
# Fluctuation is felt most strongly at 4 Hz (Fastl 1982).
_FLUCTUATION_STRENGTH = 1 / (MODULATIONS_HZ / 4 + 4 / MODULATIONS_HZ)
# The player evens out levels, so every track is taken to be heard at this one.
_LISTENING_DB = 75
MOST_SEGMENTS = 16
"""How many are measured, evenly spread. `studies.descriptors` shows what that costs."""
_MOST_KEPT = 128  # Nearly 13 minutes, in 4 MB


class PatternMeter:
    """Keeps the bands' power in every segment, then in every second one, and so on."""

    def __init__(self) -> None:
        self._unfinished = np.empty((0, N_BARKS), np.float32)
        self._kept: list[Signal] = []
        self._count, self._stride = 0, 1

    def hear(self, spectra: Spectra) -> None:
        power = np.square(spectra.short) @ bark_filters(spectra.rate // 2, SHORT_SIZE)
        power[:, -1] = spectra.top_octave  # The highest band is beyond the short frames.
        power = np.concatenate([self._unfinished, power])
        while len(power) >= _SEGMENT:
            self._keep(power[:_SEGMENT])
            power = power[_SEGMENT:]
        self._unfinished = power

    def report(self) -> Descriptor:
        """Medians over the segments that are not silent, in sones. A segment must fit."""
        levels = np.array([segment.sum() / _SEGMENT for segment in self._kept], np.float32)
        heard = np.flatnonzero(sounding(np.sqrt(levels)))
        if not len(heard):
            return PATTERN.pack()
        gain = 10 ** (_LISTENING_DB / 10) / levels[heard].mean()
        sample = [
            run[len(run) // 2] for run in np.array_split(heard, min(len(heard), MOST_SEGMENTS))
        ]
        depths = np.stack([_modulation(gain * self._kept[i].T) for i in sample], axis=-1)
        return PATTERN.pack(
            pattern=_median(depths) * _FLUCTUATION_STRENGTH, histogram=_median(depths.sum(axis=0))
        )

    def _keep(self, segment: Signal) -> None:
        if self._count % self._stride == 0:
            self._kept.append(segment.copy())
        if len(self._kept) == _MOST_KEPT:
            self._kept, self._stride = self._kept[::2], 2 * self._stride
        self._count += 1


def _modulation(power: Signal) -> Signal:
    """From (N_BARKS, _SEGMENT) powers, the amplitude of their loudness at `MODULATIONS_HZ`."""
    return np.abs((sones(power) @ _FOURIER).view(np.complex64))


def _median(values: Signal) -> Signal:
    """Along the last axis. For many short rows, sorting is much quicker than `np.median`."""
    ordered, count = np.sort(values), values.shape[-1]
    return (ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2
