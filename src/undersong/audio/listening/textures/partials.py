"""The partials of long frames: how far they stand out, how long they hold and what they spell."""

from functools import cache

import numpy as np

from undersong.audio.listening.textures.notes import NOTES, notes
from undersong.audio.listening.textures.statistics import (
    STEADY,
    Fields,
    averaging,
    curvature,
    over_time,
)
from undersong.audio.signals.blocks import Signal

TOP_HZ = 4400
"""Partials are looked for below this. Above it, the quarter-rate filter begins to slope."""

_OCTAVES_HZ = (25, 65, 140, 280, 560, 1120, 2240, TOP_HZ)
# A Hann window's main lobe ends two bins from its peak, so the third is the peak's surroundings.
_LOBE = 3
_FLOOR = 10 ** (-45 / 20)  # Of a block's mean magnitude. It hides what codecs discard.


def partials(long: Signal, bin_hz: float) -> Fields:
    """From (n_blocks, 20, n_bins) magnitudes up to `TOP_HZ`."""
    octaves, to_notes, tuning = _weights(bin_hz, long.shape[2])
    magnitudes = long * (1 / long.mean(axis=(1, 2), keepdims=True)) + _FLOOR
    logs = np.log(magnitudes)
    inner = magnitudes[..., _LOBE:-_LOBE]
    peaks = np.maximum(inner - magnitudes[..., : -2 * _LOBE] - magnitudes[..., 2 * _LOBE :], 0)
    relief = curvature(logs, _LOBE)
    depth = _products(relief, 0) @ octaves + STEADY
    level, peak_level = inner @ octaves, over_time(peaks)
    held = [_products(relief, n) @ octaves / depth for n in (1, 2, 6)]
    return {
        "octaves": np.log(over_time(level)),
        "flatness": over_time(logs[..., _LOBE:-_LOBE] @ octaves - np.log(level)),
        "contrast": np.log(depth),
        "tonality": np.log(peak_level @ octaves / over_time(level) + STEADY),
        "sustain": np.stack(held, axis=1),
        "in_tune": np.abs(peak_level @ tuning) / (peak_level @ octaves + _FLOOR),
        **notes(peaks @ to_notes),
    }


def _products(relief: Signal, lag: int) -> Signal:
    """(n_blocks, n_bins) mean products of frames `lag` apart."""
    count = relief.shape[1] - lag
    return np.asarray(np.einsum("btf,btf->bf", relief[:, lag:], relief[:, :count]) / count)


@cache
def _weights(bin_hz: float, n_bins: int) -> tuple[Signal, Signal, Signal]:
    """From the inner bins to octaves, to notes, and to each octave's phase within a semitone."""
    hz = bin_hz * np.arange(_LOBE, n_bins - _LOBE)
    pitches = 69 + 12 * np.log2(hz / 440)
    octaves = averaging(hz, _OCTAVES_HZ)
    to_notes = np.maximum(1 - np.abs(pitches[:, None] - NOTES), 0).astype(np.float32)
    return octaves, to_notes, octaves * np.exp(2j * np.pi * pitches[:, None]).astype(np.complex64)
