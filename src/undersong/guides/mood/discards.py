"""What "not this one" says of other music."""

from collections.abc import Iterable

import numpy as np

from undersong.domain.catalog import Column
from undersong.domain.mood import Feeling
from undersong.guides.mood import plane
from undersong.guides.mood.music import Music
from undersong.guides.mood.trips import Trip

# Judgements: what a discard takes from the track, and from music with the same features. The latter
# falls to 1/e at a quarter of the squared distance between two random tracks.
_TRACK, _ALIKE, _REACH = 4.0, 1.5, 4.0
# Each costs a pass over the library.
_LATEST = 12


def aversion(trips: Iterable[Trip], target: Feeling, music: Music) -> Column:
    """For every track, a penalty. A discard on the way to a far-off target counts for little."""
    weighed = [
        (track, plane.closeness(trip.target, target) ** 2)
        for trip in trips
        for track in trip.discarded
        if track in music.catalog.row_of
    ]
    penalty = np.zeros(len(music.catalog), np.float32)
    for track, weight in weighed[-_LATEST:]:
        penalty += weight * _ALIKE * np.exp(music.unlike(music.features_of([track])[0]) / -_REACH)
    for track, weight in weighed:
        penalty[music.catalog.row_of[track]] += weight * _TRACK
    return penalty
