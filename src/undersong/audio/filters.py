"""The two filters that touch every sample, compiled by Numba.

A first run compiles them while the listener waits, so they are few, and use only loops and
scalars: array expressions take Numba several times as long.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from undersong.audio.blocks import Signal

_HALF_BAND_REACH = 11
HALF_BAND_HISTORY = 2 * _HALF_BAND_REACH
"""How many earlier samples `halve` needs."""


def _half_band_taps() -> Signal:
    """The taps at 1, 3, 5... samples from the centre of a Kaiser-windowed half-band filter.

    The centre is 1/2, and the even taps are zero. The stop band is about 50 dB down.
    """
    offsets = np.arange(-_HALF_BAND_REACH, _HALF_BAND_REACH + 1)
    taps = (np.sinc(offsets / 2) * np.kaiser(len(offsets), 4.5))[_HALF_BAND_REACH + 1 :: 2]
    return np.asarray(taps / taps.sum() / 4, np.float32)


_TAPS = _half_band_taps()


@numba.njit(cache=True, fastmath=True)
def halve(signal: Signal, out: Signal) -> None:
    """Low-pass `signal`, which begins with `HALF_BAND_HISTORY` earlier samples, to half its rate."""
    for i in range(len(out)):
        centre = 2 * i + _HALF_BAND_REACH
        total = np.float32(0.5) * signal[centre]
        for k in range(len(_TAPS)):
            total += _TAPS[k] * (signal[centre - 2 * k - 1] + signal[centre + 2 * k + 1])
        out[i] = total


@numba.njit(cache=True, fastmath={"contract"})
def add_k_weighted_power(
    steps: Signal,
    coefficients: tuple[float, ...],
    state: NDArray[np.float64],
    weight: float,
    out: NDArray[np.float64],
) -> None:
    """Add `weight` times the K-weighted mean square of each row of `steps` to `out`.

    `steps` is one channel as (n_steps, n_samples). `coefficients` are the high-pass's a1 and a2,
    then the shelf's b0, b1, b2, a1 and a2. `state` carries the last two inputs, high-passed
    values and outputs from one call to the next.
    """
    p1, p2, b0, b1, b2, a1, a2 = coefficients
    x1, x2, h1, h2, y1, y2 = state[0], state[1], state[2], state[3], state[4], state[5]
    for step in range(steps.shape[0]):
        # Denormal numbers are slow, and in silence the state would decay into them.
        h1 += 1e-30
        total = 0.0
        for i in range(steps.shape[1]):
            x = np.float64(steps[step, i])
            h = (x - x1) - (x1 - x2) - p2 * h2 - p1 * h1
            y = b2 * h2 + b1 * h1 + b0 * h - a2 * y2 - a1 * y1
            total += y * y
            x1, x2, h1, h2, y1, y2 = x, x1, h, h1, y, y1
        out[step] += weight * total / steps.shape[1]
    state[0], state[1], state[2], state[3], state[4], state[5] = x1, x2, h1, h2, y1, y2
