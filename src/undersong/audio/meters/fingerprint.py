"""The fingerprint: what is left of a sound without its gain, its tone controls and its silences."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from undersong.audio.fingerprint import (
    BANDS_PER_OCTAVE,
    CYCLE_S,
    FINGERPRINT,
    N_HARMONICS,
    N_OCTAVES,
    N_PARTS,
    STEPS_PER_DB,
    coin_flips,
)
from undersong.audio.signals.blocks import Signal
from undersong.audio.signals.spectra import SHORT_FPS, TINY, Spectra, pool
from undersong.domain.sound import Descriptor

# Both parts keep to 100 Hz to 4 kHz, which low bit rates and low sample rates spare.
_LOWEST_HZ = 110
_MELS = slice(1, 30)
_LARGEST = 127  # of a signed byte

_POOLED = 5  # Short frames
_FPS = SHORT_FPS // _POOLED // 2
# Without this low-pass, beats would alias differently in a copy that starts a little later.
_BINOMIAL = np.array([1, 4, 6, 4, 1], np.float32) / 16

_SILENCE = 10 ** (-30 / 20)  # Of the mean level. Hiss and the last of a fade are under it.
_QUIET = 10 ** (-20 / 20)  # Moments under this count for less and less.
# Floors, as shares of the mean, under which codecs differ more than recordings do.
_SPECTRUM_FLOOR, _MOMENT_FLOOR = 0.03, 0.3
_SHORTEST_S = 3
_AT_ONCE = 600 * _FPS
# The mean cosine between a frame's spectrum and the track's. Only a tone's ends take it under 1.
_STEADY = 0.97


class FingerprintMeter:
    """Keeps the sum of the long spectra, and the mel bands of every 100 ms."""

    def __init__(self) -> None:
        self._spectrum = np.zeros(1, np.float32)
        self._norms = 0.0
        self._mel: list[Signal] = []
        self._rate = 0

    def hear(self, spectra: Spectra) -> None:
        self._spectrum = self._spectrum + spectra.long.sum(axis=0)
        self._norms += float(np.sqrt(np.vecdot(spectra.long, spectra.long)).sum())
        self._mel.append(pool(spectra.mel, _POOLED)[:, _MELS])
        self._rate = spectra.rate

    def report(self) -> Descriptor:
        """Silence, steady tones and blips have no fingerprint."""
        mel = _trimmed(np.concatenate(self._mel))
        if len(mel) < _SHORTEST_S * _FPS or np.linalg.norm(self._spectrum) >= _STEADY * self._norms:
            return FINGERPRINT.pack()
        partials, course = _partials(self._spectrum, self._rate), _course(_changes(mel))
        return FINGERPRINT.pack(
            length_s=len(mel) / _FPS,
            partials=np.rint(partials * STEPS_PER_DB).clip(-_LARGEST, _LARGEST),
            course=np.rint(course * _LARGEST / (np.abs(course).max() + TINY)),
        )


def _trimmed(mel: Signal) -> Signal:
    """Smooth (n, n_bands) magnitudes, thin them to `_FPS`, and drop the silence at each end."""
    padded = np.pad(mel, ((len(_BINOMIAL), len(_BINOMIAL)), (0, 0)))
    smooth: Signal = np.matmul(sliding_window_view(padded, len(_BINOMIAL), axis=0)[::2], _BINOMIAL)
    level = smooth.mean(axis=1)
    heard = np.flatnonzero(level > _SILENCE * level.mean() + TINY)
    return smooth[heard[0] : heard[-1] + 1] if len(heard) else smooth[:0]


def _changes(mel: Signal) -> Signal:
    """How each moment's spectrum departs in shape from the track's, as (n, n_bands) nepers.

    Dividing by each band's mean undoes an equaliser, and by each moment's level a limiter.
    """
    usual = mel.mean(axis=0)
    even = mel / (usual + _SPECTRUM_FLOOR * usual.mean())
    level = even.mean(axis=1, keepdims=True)
    floored = level + _QUIET * level.mean()
    shapes = np.log(even / floored + _MOMENT_FLOOR)
    shapes -= shapes.mean(axis=1, keepdims=True)
    # The first and last second fade, because copies are not cut at quite the same point.
    from_start = np.arange(len(mel), dtype=np.float32)[:, None] / _FPS
    weights = level / floored * np.minimum(np.minimum(from_start, from_start[::-1]), 1)
    return np.asarray(weights * (shapes - weights.T @ shapes / weights.sum()))


def _course(changes: Signal) -> Signal:
    """(N_HARMONICS, N_PARTS, 2) Fourier coefficients, each of a random blend of the bands.

    A delay only turns their phases. They are of overlapping parts of the track, because over
    the whole of it a loop would cancel itself out at nearly every frequency.
    """
    cycles = (np.arange(len(changes), dtype=np.float32) - len(changes) / 2) / (_FPS * CYCLE_S)
    centres, spacing = np.linspace(cycles[0], cycles[-1], N_PARTS, retstep=True, dtype=np.float32)
    parts = np.maximum(1 - np.abs(cycles - centres[:, None]) / max(float(spacing), 0.5), 0)
    blends = coin_flips("blends", N_HARMONICS * N_PARTS, changes.shape[1])
    blends = blends.reshape(N_HARMONICS, N_PARTS, -1)
    course = np.empty((N_HARMONICS, N_PARTS, 2), np.float32)
    # A few harmonics at a time, since all at once would take tens of megabytes for an hour.
    for some in np.array_split(np.arange(N_HARMONICS), len(changes) // _AT_ONCE + 1):
        angles = np.outer((some + 1).astype(np.float32), 2 * np.pi * cycles)
        waves = np.stack([np.cos(angles), np.sin(angles)], axis=2)
        course[some] = (np.tensordot(blends[some], changes, (2, 1)) * parts) @ waves
    # Evened out by half, so that neither one strong rhythm nor the noise between rhythms decides.
    return np.asarray(course / np.sqrt(np.linalg.norm(course, axis=(1, 2), keepdims=True) + TINY))


def _partials(spectrum: Signal, rate: int) -> Signal:
    """How many dB each band stands above its neighbours, beyond what it does in every octave.

    The first leaves out any equaliser. The second leaves out the musical key and the tuning.
    """
    bands = spectrum @ _band_filters(rate, len(spectrum))
    levels_db = 20 * np.log10(bands + _SPECTRUM_FLOOR * bands.mean())
    around = np.convolve(_BINOMIAL, np.convolve(_BINOMIAL, _BINOMIAL))
    slope = np.convolve(np.pad(levels_db, len(around) // 2, mode="edge"), around, mode="valid")
    octaves = (levels_db - slope).reshape(N_OCTAVES, BANDS_PER_OCTAVE)
    return np.asarray(octaves - octaves.mean(axis=0)).ravel()


@cache
def _band_filters(rate: int, n_bins: int) -> Signal:
    """(n_bins, n_bands) triangles that average a long spectrum, which ends at `rate` / 8."""
    places = BANDS_PER_OCTAVE * np.log2(np.linspace(TINY, rate / 8, n_bins) / _LOWEST_HZ)
    triangles = np.maximum(1 - np.abs(places[:, None] - np.arange(N_OCTAVES * BANDS_PER_OCTAVE)), 0)
    return np.asarray(triangles / triangles.sum(axis=0), np.float32)
