"""Partials that slide in pitch, as a voice's do and most instruments' do not.

If a spectrum's fine relief moves by a small share s of its frequency, its change in time is
-s times its slope against log frequency. So the correlation of the two tells a glide from a new
note and from noise, as in Lucas and Kanade's optical flow.
"""

import numpy as np

from undersong.audio.listening.textures.statistics import (
    STEADY,
    Fields,
    averaging,
    curvature,
    over_time,
    skew,
)
from undersong.audio.signals.blocks import Signal

N_BINS = 100
"""Of a short frame, which is to about 4.3 kHz."""

_FLOOR = 10 ** (-40 / 20)  # Of a block's mean magnitude.
_RELIEF_BINS = np.arange(2, N_BINS - 2)
# Low harmonics follow quick glides, and high ones slight glides.
_BANDS = averaging(_RELIEF_BINS[1:-1], (3, 14, 30, 56, N_BINS))
_LAGS = (2, 4, 8)  # Vibrato, near 6 Hz, is in opposite phase after 4 frames and in phase after 8.


def glides(short: Signal) -> Fields:
    """From (n_blocks, 200, N_BINS) magnitudes."""
    logs = np.log(short + _FLOOR * short.mean(axis=(1, 2), keepdims=True))
    relief = curvature(logs, 2)
    change = relief[:, 1:, 1:-1] - relief[:, :-1, 1:-1]
    both = relief[:, 1:] + relief[:, :-1]
    slope = both[..., 2:] - both[..., :-2]
    changing, sloping = (np.square(part) @ _BANDS + STEADY for part in (change, slope))
    glide = (change * slope) @ _BANDS / np.sqrt(changing * sloping)
    # Bands that glide together are one voice. Chance does that to neighbours only now and then.
    agreed = glide[..., 1:] * glide[..., :-1]
    steadiness = np.log(sloping / changing)
    return {
        "glide": np.log(over_time(glide * glide) + STEADY / 10),
        "glide_together": _root(over_time(agreed)),
        "glide_on": _root(
            np.stack([over_time(glide[:, n:] * glide[:, :-n]) for n in (1, *_LAGS)], 1)
        ),
        "glide_skew": skew(glide),
        "steadiness": over_time(steadiness),
        "voicing": steadiness.std(axis=1),
        "relief": np.log(over_time(sloping)),
    }


def _root(products: Signal) -> Signal:
    """Linear for what chance gives, and logarithmic beyond."""
    return np.asarray(np.arcsinh(products / STEADY))
