"""Where a journey stands, and the path along which its music goes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from undersong.domain.arrays import Floats
from undersong.domain.guide import Moment
from undersong.domain.mood import Journey
from undersong.guides.mood.music import Music
from undersong.guides.mood.plane import point
from undersong.guides.mood.response import Response
from undersong.guides.mood.trips import FADED, Trip

# After an answer the music turns this share of the way back to the listener. People follow music
# only a little, so music that waited for them would never set out.
_FOLLOWING = 0.4


@dataclass(frozen=True, slots=True)
class Way:
    """The journey at the start of one track."""

    trip: Trip
    unheard: tuple[str, ...]
    length: int
    """In tracks, from the start to the target."""

    @classmethod
    def at(cls, moment: Moment, journey: Journey, trip: Trip, *, playable: int) -> Self:
        done, left = len(trip.heard) + len(moment.unheard), moment.course.left
        length = journey.tracks if left is None or journey.training else done + left
        if journey.began is None:  # A list has each track once, so it ends when the library does.
            length = min(length, playable)
        return cls(trip, moment.unheard, max(length, 1))

    @property
    def done(self) -> int:
        return len(self.trip.heard) + len(self.unheard)

    @property
    def ahead(self) -> int:
        """How many tracks, with this one, still lead somewhere. None do once the mood is held."""
        there = self.trip.start == self.trip.target or self.trip.arrival is not None
        return 0 if there else max(self.length - self.done, 0)

    @property
    def progress(self) -> float:
        """From 0 for the first track to 1 for the last, and while the mood is held."""
        return self.done / (self.length - 1) if self.ahead > 1 else 1.0

    def waypoints(self, tracks: Floats | None = None) -> Floats:
        """(tracks, 2): where the music should be at these places in the journey, or at the next.

        The path is straight, but for a bend towards the last answer that is gone by the end.
        """
        start, target = point(self.trip.start), point(self.trip.target)
        if not self.ahead or self.length == 1:
            return target[None]
        places = np.array([self.done]) if tracks is None else tracks
        shares = places[:, None] / (self.length - 1)
        felt, told_at = self.trip.latest
        then = max(told_at - 1, 0) / (self.length - 1)
        astray = point(felt) - (start + then * (target - start))
        bend = _FOLLOWING * np.where(shares > then, (1 - shares) / (1 - then), 0)
        return np.asarray((start + shares * (target - start) + bend * astray).clip(-1, 1))

    def feeling(self, response: Response, music: Music) -> Floats:
        """How the listener probably feels: their last answer, carried through the tracks since."""
        felt, told_at = self.trip.latest
        heard = self.trip.doses(music, told_at, len(self.trip.heard))
        since = np.vstack([heard, music.features_of(self.unheard[-FADED:])])
        return response.through(point(felt), since[-FADED:])
