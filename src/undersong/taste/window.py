"""The sliding window through which a guide follows changing taste (the focus paper's section 7)."""

import numpy as np

from undersong.domain.catalog import Rows

WINDOW = 1000
"""In tracks: some weeks of listening. It also bounds the time that a press spends learning."""


def latest(rows: Rows) -> Rows:
    """The place at which each distinct row comes for the last time, in order."""
    last = np.full(rows.max(initial=-1) + 1, -1)
    np.maximum.at(last, rows, np.arange(len(rows)))
    return np.sort(last[last >= 0])


def by_track(rows: Rows, places: Rows) -> tuple[Rows, Rows]:
    """The rows at these places and the places, sorted by row and then by place."""
    # Sorting one number that holds both is several times as fast as a stable argsort.
    both = np.sort(rows[places].astype(np.int64) << 32 | places)
    return both >> 32, both & 0xFFFF_FFFF
