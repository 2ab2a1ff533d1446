"""Matrices that take a spectrum to the scales of hearing and of music."""

from functools import cache

import numpy as np

from undersong.audio.signals.blocks import Signal

N_MELS = 40  # as in MARSYAS
N_CEPSTRA = 13  # as in the focus paper

# From above any constant offset, to where the half-band filter's slope begins at 22.05 kHz.
_MEL_RANGE_HZ = (60.0, 9000.0)
# C2 to B6 as MIDI notes. Whole octaves favour no pitch class.
_NOTES = np.arange(36, 96)


def _mel_edges_hz() -> Signal:
    """Frequencies evenly spaced in log(1 + f/700), which is the mel scale."""
    low, high = _MEL_RANGE_HZ
    return np.asarray(np.geomspace(low + 700, high + 700, N_MELS + 2) - 700, np.float32)


MEL_CENTRES_HZ = _mel_edges_hz()[1:-1]


@cache
def mel_filters(rate: int, size: int) -> Signal:
    """(n_bins, N_MELS) triangles over a spectrum's lowest bins. They sum to 1 in each."""
    bins_hz, edges_hz = np.fft.rfftfreq(size, 1 / rate), _mel_edges_hz()
    bins_hz = bins_hz[bins_hz < edges_hz[-1]]
    triangles = [np.interp(bins_hz, edges_hz[i : i + 3], (0, 1, 0)) for i in range(N_MELS)]
    return np.stack(triangles, axis=1, dtype=np.float32)


@cache
def cosine_basis() -> Signal:
    """(N_MELS, N_CEPSTRA) DCT-II, scaled so that the first coefficient is the bands' mean."""
    angles = np.pi / N_MELS * np.outer(np.arange(N_MELS) + 0.5, np.arange(N_CEPSTRA))
    return np.asarray(np.cos(angles) / N_MELS, np.float32)


@cache
def chroma_filters(rate: int, size: int) -> Signal:
    """(n_bins, 12) weights from a spectrum's lowest bins to pitch classes, with A at 440 Hz."""
    bins_hz = np.fft.rfftfreq(size, 1 / rate)
    pitches = 69 + 12 * np.log2(np.maximum(bins_hz, 1) / 440)
    pitches = pitches[pitches < _NOTES[-1] + 1]
    by_note = np.maximum(1 - np.abs(pitches[:, None] - _NOTES), 0) ** 2
    # A high note spans more bins, and would gather more noise.
    by_note /= np.sqrt(by_note.sum(axis=0))
    return np.asarray(by_note.reshape(len(pitches), -1, 12).sum(axis=1), np.float32)
