"""Which tracks the listener is fond of, so that hearing one through is not taken for a change."""

import numpy as np

from undersong.domain.catalog import Mask, Rows
from undersong.taste.evidence import EDGES, Evidence
from undersong.taste.window import by_track


class Fondness:
    """A whole track gives no occasion to press Keep, so letting it play cannot undo a Keep."""

    def __init__(self, fond: Mask) -> None:
        """Starts from those that the listener is known to be fond of."""
        self._fond = fond.copy()

    def news(self, said: Evidence, rows: Rows) -> tuple[Rows, Rows]:
        """Take in newer listens, given their rows or -1, and give those that tell anything.

        They come as rows and places among the listens, sorted by row and then by place.
        """
        rows, places = by_track(rows, np.flatnonzero((rows >= 0) & (said.precision > 0)))
        whole, decides = said.whole[places], (said.general & ~said.whole)[places]
        liked = (said.liking > EDGES[2])[places]
        # A track's fondness is set at its first listen and by each that decides, and then holds.
        first = np.diff(rows, prepend=-1) != 0
        set_at = np.flatnonzero(decides | first)
        set_to = np.where(decides[set_at], liked[set_at], self._fond[rows[set_at]])
        fond = np.repeat(set_to, np.diff(set_at, append=len(rows)))
        last = np.flatnonzero(np.roll(first, -1))
        self._fond[rows[last]] = fond[last]
        told = np.flatnonzero(~(whole & fond))
        return rows[told], places[told]
