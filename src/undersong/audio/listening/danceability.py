"""Danceability by detrended fluctuation analysis (Streich and Herrera 2005)."""

import numpy as np
from numpy.typing import NDArray

from undersong.audio.signals.blocks import Signal

FRAMES_PER_S = 100

_WINDOWS = np.round(31 * 1.1 ** np.arange(36)).astype(int)  # 0.31 to 8.71 s
# Windows that overlap by more than three quarters add nothing new.
_STARTS_PER_WINDOW = 4


def danceability(deviations: Signal) -> float:
    """From about 0 to 3, and higher where the level keeps coming back, as it does on a beat.

    `deviations` are (n_frames,) standard deviations of the signal, `FRAMES_PER_S` a second.
    White noise gives 2. Silence, and anything shorter than the longest window, gives NaN.
    """
    if len(deviations) < _WINDOWS[-1]:
        return np.nan
    fluctuations = _fluctuations(np.cumsum(deviations - deviations.mean(), dtype=np.float64))
    if not (fluctuations > 0).all():
        return np.nan
    # Adding 3 corrects the bias of short windows (Buldyrev and others 1995).
    exponent = (np.diff(np.log(fluctuations)) / np.diff(np.log(_WINDOWS + 3))).mean()
    # A pure tremolo's fluctuation does not grow at all, which would be infinitely danceable.
    return float(1 / max(exponent, 0.1))


def _fluctuations(walk: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each of `_WINDOWS`, the RMS distance of `walk` from its best straight line in one."""
    sums = np.zeros((3, len(walk) + 1))
    sums[0, 1:], sums[1, 1:], sums[2, 1:] = walk, walk * np.arange(len(walk)), walk * walk
    np.cumsum(sums, axis=1, out=sums)
    variances = []
    for size in _WINDOWS.tolist():
        hop = size // _STARTS_PER_WINDOW
        mean, moment, square = (sums[:, size::hop] - sums[:, :-size:hop]) / size
        covariance = moment - mean * (np.arange(len(mean)) * hop + (size - 1) / 2)
        residual = square.sum() - mean @ mean - covariance @ covariance * 12 / (size**2 - 1)
        variances.append(max(residual, 0) / len(mean))
    return np.sqrt(variances)
