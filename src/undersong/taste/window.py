"""The sliding window through which a guide follows changing taste (the focus paper's section 7)."""

import numpy as np

from undersong.domain.catalog import Rows

WINDOW = 1000
"""In tracks: some weeks of listening. It also bounds the time that a press spends learning."""


def latest(rows: Rows) -> Rows:
    """The place at which each distinct row comes for the last time, in order."""
    _, from_end = np.unique(rows[::-1], return_index=True)
    return np.sort(len(rows) - 1 - from_end)
