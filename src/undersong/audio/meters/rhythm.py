"""Tempo and the character of the pulse, from how sharply the spectrum rises."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from undersong.audio.blocks import Signal
from undersong.audio.danceability import FRAMES_PER_S, danceability
from undersong.audio.families import RHYTHM
from undersong.audio.scales import MEL_CENTRES_HZ
from undersong.audio.spectra import SHORT_FPS, TINY, Spectra
from undersong.domain.sound import Descriptor, Span

# Two bars of the slowest tempo, and short enough for a human tempo to hold.
_WINDOW = 10 * SHORT_FPS
_FFT_SIZE = 1024  # Twice the window, so that the autocorrelation does not wrap round.
_SHORTEST = 4 * SHORT_FPS
_LAG_OVERSAMPLING = 8

_TEMPI_BPM = np.geomspace(50, 220, 741)  # Steps of 0.2%
_BEATS = np.arange(1, 5)  # A beat recurs through a bar.
# Listeners tap near 120 bpm, give or take most of an octave (Moelants 2002).
_PREFERENCE = np.exp(-0.5 * (np.log2(_TEMPI_BPM / 120) / 0.8) ** 2)
# Noise stays under this clarity.
_LEAST_CLARITY = 0.06
# Held tones flicker in short frames as regularly as any beat, but in long frames they change
# by less than this share. Clips of real music change by 0.2 or more.
_LEAST_MOVEMENT = 0.15

# Low bands are few, but carry the beat.
_BAND_WEIGHTS = np.asarray(MEL_CENTRES_HZ**-0.5 / (MEL_CENTRES_HZ**-0.5).sum(), np.float32)
# Octaves from slow bars to fast ornaments.
_MODULATION_EDGES_HZ = 0.25 * 2.0 ** np.arange(7)


class Pulse(NamedTuple):
    bpm: float
    """NaN where there is no beat."""
    clarity: float
    """The onsets' autocorrelation at whole beats: 0 for noise, towards 1 for a metronome."""


class RhythmMeter:
    """Keeps every short frame's onset strength, which is the mean rise of the bands' logs."""

    def __init__(self) -> None:
        self._previous: Signal | None = None
        self._onsets: list[Signal] = []
        self._chroma: list[Signal] = []
        self._powers: list[Signal] = []

    def hear(self, spectra: Spectra) -> None:
        bands = spectra.log_mel
        before = bands[:1] if self._previous is None else self._previous
        self._previous = bands[-1:]
        self._onsets.append(np.maximum(np.diff(bands, axis=0, prepend=before), 0) @ _BAND_WEIGHTS)
        self._chroma.append(spectra.chroma)
        parts = FRAMES_PER_S // SHORT_FPS
        size = spectra.half.shape[1] // parts
        frames = spectra.half[:, : parts * size].reshape(-1, parts, size)
        self._powers.append(np.vecdot(frames, frames) / size)

    def report(self, choruses: Sequence[Span]) -> Descriptor:
        """A track with no chorus, or no beat in it, has its overall tempo as `chorus_bpm`."""
        onsets = np.concatenate(self._onsets)
        if len(onsets) < _SHORTEST or not onsets.any():
            return RHYTHM.pack()
        spectrum = _modulation_spectrum([onsets])
        bpm, clarity = _pulse(spectrum)
        if _movement(np.concatenate(self._chroma)) < _LEAST_MOVEMENT:
            bpm = np.nan
        sung = [
            onsets[round(start * SHORT_FPS) : round(end * SHORT_FPS)] for start, end in choruses
        ]
        chorus_bpm = _pulse(_modulation_spectrum(sung)).bpm if sung else np.nan
        return RHYTHM.pack(
            bpm=bpm,
            chorus_bpm=bpm if np.isnan(chorus_bpm) else chorus_bpm,
            clarity=clarity,
            attack=onsets.std(),
            danceability=danceability(np.sqrt(np.concatenate(self._powers).ravel())),
            modulation=_octave_shares(spectrum),
        )


def _movement(chroma: Signal) -> float:
    """How much (n_long, 12) chroma changes from frame to frame, as a share of itself."""
    return float(np.abs(np.diff(chroma, axis=0)).sum() / (chroma.sum() + TINY))


def _modulation_spectrum(passages: Sequence[Signal]) -> Signal:
    """The power spectrum of onset strength, summed over half-overlapping windows.

    Each window counts by its amplitude, not its power, so that no one crash outweighs the rest.
    """
    total = np.zeros(_FFT_SIZE // 2 + 1, np.float32)
    for onsets in passages:
        windows = sliding_window_view(onsets, min(_WINDOW, len(onsets)))[:: _WINDOW // 2]
        centred = windows - windows.mean(axis=1, keepdims=True)
        power = np.square(np.abs(scipy.fft.rfft(centred, _FFT_SIZE)))
        total += (1 / (np.sqrt(power.sum(axis=1)) + TINY)) @ power
    return total


def _pulse(spectrum: Signal) -> Pulse:
    """The tempo at whose beats the onsets best repeat, leaning to those that listeners tap."""
    # A beat seldom lasts a whole number of frames. Smoothing keeps that from favouring a tempo.
    smoothed = spectrum * np.cos(np.linspace(0, np.pi / 2, len(spectrum))) ** 2
    correlation = scipy.fft.irfft(smoothed, _FFT_SIZE * _LAG_OVERSAMPLING)
    correlation /= correlation[0] + TINY
    lags = np.outer(_BEATS, 60 * SHORT_FPS * _LAG_OVERSAMPLING / _TEMPI_BPM)
    at_beats = np.interp(lags, np.arange(len(correlation)), correlation).mean(axis=0)
    at_beats -= at_beats.mean()  # A slow swell correlates at every lag.
    best = (at_beats * _PREFERENCE).argmax()
    clarity = float(at_beats[best])
    return Pulse(float(_TEMPI_BPM[best]) if clarity >= _LEAST_CLARITY else np.nan, clarity)


def _octave_shares(spectrum: Signal) -> Signal:
    edges = np.round(_MODULATION_EDGES_HZ * _FFT_SIZE / SHORT_FPS).astype(int)
    octaves = np.add.reduceat(spectrum, edges)[:-1]
    return np.asarray(octaves / (octaves.sum() + TINY))
