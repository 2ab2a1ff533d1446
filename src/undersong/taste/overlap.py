"""Plays that a server has counted, and has also passed on to Last.fm or ListenBrainz."""

import numpy as np

from undersong.domain.catalog import Mask, Rows
from undersong.domain.clock import DAY_S
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.taste.reactions import ended_as


def recounted(history: History, rows: Rows) -> Mask:
    """The counted plays for which there is a scrobble. `rows` are those of the listens, or -1.

    A count says only when its last play was, so each scrobble until then stands for one.
    """
    found = np.zeros(len(history), bool)
    if not len(counted := np.flatnonzero(ended_as(history, Outcome.COUNTED) & (rows >= 0))):
        return found
    counted = counted[np.argsort(rows[counted], kind="stable")]
    tracks = rows[counted]
    last_at = np.full(rows.max() + 2, -np.inf)  # One more, for the row -1.
    np.maximum.at(last_at, tracks, history.at[counted])
    scrobbled = history.imported & ended_as(history, Outcome.PLAYED) & np.isnan(history.heard_s)
    # A table's clock may be a day ahead.
    scrobbled &= history.at <= last_at[rows] + DAY_S
    nth = np.arange(len(tracks)) - np.searchsorted(tracks, tracks)
    found[counted] = nth < np.bincount(rows[scrobbled], minlength=len(last_at))[tracks]
    return found
