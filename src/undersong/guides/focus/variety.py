"""Familiarity and variety (section 8.1): what keeps a safe choice from becoming a dull one."""

import numpy as np

from undersong.domain.catalog import Catalog, Column
from undersong.domain.guide import Moment
from undersong.domain.history import History
from undersong.guides.focus.flow import Flow, nearness

# What the last track's artist loses. It wears off over the tracks that are looked back on.
_SAME_ARTIST = 2.0
_LOOK_BACK = 9
# What the centre of the recent sound loses to a sound infinitely far from it.
_SAME_CORNER = 0.3

# A track is familiar if it was first heard before this stretch of work.
_FAMILIAR_AFTER_S = 6 * 3600
# Tracks known to be safe would always win, so they lose their lead once they have this share.
_FAMILIAR_SHARE, _FAMILIAR_LEAD = 1 / 3, 1.5


class Variety:
    """Spaces artists, moves the sound along, and mixes familiar tracks with new ones."""

    def __init__(self, catalog: Catalog, flow: Flow) -> None:
        self._catalog, self._flow = catalog, flow
        self._first_heard_at = np.full(len(catalog), np.inf)

    def add(self, history: History) -> None:
        rows = self._catalog.rows(history.track)
        np.minimum.at(self._first_heard_at, rows[rows >= 0], history.at[rows >= 0])

    def penalty(self, moment: Moment) -> Column:
        """For each row, how much it would be more of the same."""
        catalog = self._catalog
        recent = catalog.known_rows(moment.recent[-_LOOK_BACK:])
        by_artist = np.zeros(len(catalog), np.float32)
        wearing = 1 - np.arange(len(recent))[::-1] / _LOOK_BACK
        np.maximum.at(by_artist, catalog.artist[recent], _SAME_ARTIST * wearing)
        penalty = by_artist.take(catalog.artist)

        if len(heard := self._flow.heard(moment)[-_LOOK_BACK:]) == _LOOK_BACK:
            penalty += _SAME_CORNER * nearness(self._flow.from_centre(heard))

        familiar = self._first_heard_at < moment.at.timestamp() - _FAMILIAR_AFTER_S
        if len(recent) and familiar[recent].mean() >= _FAMILIAR_SHARE:
            penalty += np.float32(_FAMILIAR_LEAD) * familiar
        return penalty
