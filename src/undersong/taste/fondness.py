"""Which tracks the listener is fond of, so that hearing one through is not taken for a change."""

import numpy as np

from undersong.domain.catalog import Mask, Rows
from undersong.domain.history import History
from undersong.taste.evidence import EDGES, evidence
from undersong.taste.reactions import Reaction, reactions


class Fondness:
    """A whole track gives no occasion to press Keep, so letting it play cannot undo a Keep."""

    def __init__(self, size: int) -> None:
        self._fond = np.zeros(size, bool)

    def news(self, history: History, rows: Rows) -> Mask:
        """Take in newer listens, given their rows or -1, and say which of them tell anything."""
        liking, precision = evidence(history)
        told = (rows >= 0) & (precision > 0)
        whole = (reactions(history) == Reaction.LET_PLAY) & ~history.abridged
        places = np.flatnonzero(told)
        facts = (column[places].tolist() for column in (rows, whole, liking > EDGES[2]))
        for place, row, heard_whole, liked in zip(places.tolist(), *facts, strict=True):
            if not heard_whole:
                self._fond[row] = liked
            elif self._fond[row]:
                told[place] = False
        return np.asarray(told)
