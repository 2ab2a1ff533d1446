"""The two filters that touch every sample, compiled by Numba.

A first run compiles them while the listener waits, so they are few, and use only loops and
scalars: array expressions take Numba several times as long.
"""

import numba
import numpy as np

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
def halve(signal: Signal, low: Signal, high: Signal) -> None:
    """Split `signal` into two bands at half its rate.

    It begins with `HALF_BAND_HISTORY` earlier samples.
    """
    for i in range(len(low)):
        centre = 2 * i + _HALF_BAND_REACH
        total = np.float32(0.5) * signal[centre]
        for k in range(len(_TAPS)):
            total += _TAPS[k] * (signal[centre - 2 * k - 1] + signal[centre + 2 * k + 1])
        low[i], high[i] = total, signal[centre] - total


def side_by_side(signals: Signal) -> Signal:
    """Lay out (n_lanes, n_samples) for `k_weight`: each row has the next two samples of every lane.

    Moving two samples at a time halves the cost of the transposition.
    """
    return signals.view(np.uint64).T.copy().view(np.float32)


def at_rest(inputs: Signal) -> Signal:
    """The state of `k_weight` after each of (n_lanes,) inputs has been held for ever."""
    state = np.zeros((7, len(inputs)), np.float32)
    state[:2] = inputs
    return state


@numba.njit(cache=True, fastmath={"contract"})
def k_weight(lanes: Signal, coefficients: tuple[np.float32, ...], state: Signal) -> None:
    """Run the K-weighting filter over signals that are `side_by_side`, updating `state`.

    One recursive filter waits on its own last output, but many side by side fill the processor's
    vector lanes. `coefficients` are the high-pass's a1 and a2, then the shelf's b0, b1, b2, a1
    and a2. The rows of `state` are the last two inputs, high-passed values and outputs, and
    last the sum of the squared outputs.
    """
    p1, p2, b0, b1, b2, a1, a2 = coefficients
    for i in range(len(lanes)):
        pairs = lanes[i]
        for j in range(state.shape[1]):
            x1, x2, h1, h2 = state[0, j], state[1, j], state[2, j], state[3, j]
            y1, y2, total = state[4, j], state[5, j], state[6, j]
            for x in (pairs[2 * j], pairs[2 * j + 1]):
                h = (x - x1) - (x1 - x2) - p2 * h2 - p1 * h1
                y = b0 * h + b1 * h1 + b2 * h2 - a1 * y1 - a2 * y2
                x1, x2, h1, h2, y1, y2, total = x, x1, h, h1, y, y1, total + y * y
            state[0, j], state[1, j], state[2, j], state[3, j] = x1, x2, h1, h2
            state[4, j], state[5, j], state[6, j] = y1, y2, total
