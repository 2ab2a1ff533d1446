"""Statistics that stay finite on steady sounds."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from undersong.audio.signals.blocks import Signal

Fields = dict[str, Signal]

# A deviation of 1% in a log magnitude, which is below hearing. Less than this is rounding.
STEADY = 0.01


def averaging(positions: ArrayLike, edges: ArrayLike) -> Signal:
    """(n_positions, n_edges - 1) weights that average the positions from each edge to the next."""
    bounds, column = np.asarray(edges), np.asarray(positions)[:, None]
    within = (bounds[:-1] <= column) & (column < bounds[1:])
    return np.asarray(within / within.sum(axis=0), np.float32)


def centred(series: Signal) -> Signal:
    """(n_blocks, n_frames, n) series, less each block's mean."""
    return series - over_time(series)[:, None]


def curvature(spectra: Signal, reach: int) -> Signal:
    """How far each inner bin of (..., n_bins) stands above the two that are `reach` away."""
    steps = spectra[..., reach:] - spectra[..., :-reach]
    return steps[..., :-reach] - steps[..., reach:]


def over_time(series: Signal) -> Signal:
    """The (n_blocks, n) means of (n_blocks, n_frames, n). A product is quicker than `mean`."""
    return _equal_shares(series.shape[1]) @ series


def standardised(series: Signal) -> Signal:
    """Standard scores within each block. A steady series gives zeros."""
    deviations = centred(series)
    spread: Signal = np.sqrt(over_time(deviations * deviations) + STEADY**2)
    return deviations / spread[:, None]


def skew(series: Signal) -> Signal:
    """The skewness within each block, compressed so that one crash does not rule a track."""
    scores = standardised(series)
    return np.arcsinh(over_time(scores * scores * scores))


@cache
def _equal_shares(count: int) -> Signal:
    return np.full(count, 1 / count, np.float32)
