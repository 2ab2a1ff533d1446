"""Tempo, from the strength of onsets in the whole spectrum and in the bass.

The tempi at which the onsets repeat are candidates. They are mostly multiples of one another, and
a few weighted cues choose the one that a listener would tap.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from undersong.audio.listening.cues import scores
from undersong.audio.signals.blocks import Signal
from undersong.audio.signals.spectra import SHORT_FPS, TINY

# Two bars of the slowest tempo, and short enough for a human tempo to hold.
_WINDOW = 10 * SHORT_FPS
_FFT_SIZE = 1024  # Twice the window, so that the autocorrelation does not wrap round.
MODULATIONS_HZ = np.fft.rfftfreq(_FFT_SIZE, 1 / SHORT_FPS)
# A beat seldom lasts a whole number of frames, and smoothing keeps that from favouring a tempo.
# A swell, below 0.5 Hz, would correlate at every lag.
_PASSBAND = (np.cos(np.pi * MODULATIONS_HZ / SHORT_FPS) * np.minimum(MODULATIONS_HZ / 0.5, 1)) ** 2
_LAG_OVERSAMPLING = 8

_TEMPI_BPM = np.geomspace(50, 220, 741)  # Steps of 0.2%
_MOST_CANDIDATES = 10
_BEATS = np.arange(1, 5)  # A beat recurs through a bar.
_DIVISIONS = np.array([1, 2, 4])  # Crotchets, quavers and semiquavers
TAPPING_BPM = 120
"""The tempo that listeners most readily tap (Moelants 2002)."""
# A modulation that is weaker than this share of the average is as good as absent.
_FAINT = 0.3


class Candidates(NamedTuple):
    bpm: Signal
    """(n_candidates,)"""
    clarity: Signal
    """(n_candidates,) the autocorrelation at whole beats: 0 for noise, near 1 for a metronome."""
    cues: Signal
    """(n_candidates, 10). Octaves above `TAPPING_BPM`, and their square. Then for each onset
    signal, its clarity and the log of its modulation at each of the beat's divisions."""

    def best(self) -> tuple[float, float]:
        """The likeliest tempo, and its clarity."""
        best = scores("tempo", self.cues).argmax()
        return float(self.bpm[best]), float(self.clarity[best])


def modulation_spectra(passages: Sequence[Signal]) -> Signal:
    """The power of (2, n_short) onsets at `MODULATIONS_HZ`, summed over half-overlapping windows.

    Each window counts by its amplitude, not its power, so that no one crash outweighs the rest.
    """
    total = np.zeros((2, len(MODULATIONS_HZ)), np.float32)
    for onsets in passages:
        size = min(_WINDOW, onsets.shape[1])
        windows = sliding_window_view(onsets, size, axis=1)[:, :: _WINDOW // 2]
        centred = windows - windows.mean(axis=2, keepdims=True)
        power = np.square(np.abs(scipy.fft.rfft(centred, _FFT_SIZE)))
        total += (power / (np.sqrt(power.sum(axis=2, keepdims=True)) + TINY)).sum(axis=1)
    return total


def candidates(spectra: Signal) -> Candidates:
    """The tempi at whose beats the onsets best repeat, from their `modulation_spectra`."""
    whole, bass = map(_clarity, spectra)
    is_peak = np.diff(np.sign(np.diff(whole, prepend=np.inf, append=np.inf))) < 0
    is_peak[whole.argmax()] = True  # There is always one, if only at an end of the range.
    peaks = np.flatnonzero(is_peak)[np.argsort(-whole[is_peak])[:_MOST_CANDIDATES]]
    bpm = _TEMPI_BPM[peaks]
    octaves = np.log2(bpm / TAPPING_BPM)
    cues = [octaves, octaves**2]
    for clarity, spectrum in zip((whole, bass), spectra, strict=True):
        cues += [clarity[peaks], *_strength(spectrum, np.outer(_DIVISIONS, bpm / 60))]
    return Candidates(bpm.astype(np.float32), whole[peaks], np.stack(cues, 1, dtype=np.float32))


def _clarity(spectrum: Signal) -> Signal:
    correlation = scipy.fft.irfft(spectrum * _PASSBAND, _FFT_SIZE * _LAG_OVERSAMPLING)
    lags = np.outer(_BEATS, 60 * SHORT_FPS * _LAG_OVERSAMPLING / _TEMPI_BPM)
    at_beats = np.interp(lags, np.arange(len(correlation)), correlation).mean(axis=0)
    return np.asarray(at_beats / (correlation[0] + TINY), np.float32)


def _strength(spectrum: Signal, hz: Signal) -> Signal:
    average = np.average(spectrum, weights=_PASSBAND) + TINY
    return np.asarray(np.log(_FAINT + np.interp(hz, MODULATIONS_HZ, np.sqrt(spectrum / average))))
