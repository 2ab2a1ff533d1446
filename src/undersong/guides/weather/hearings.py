"""What in a listener's history counts as a play."""

from typing import NamedTuple

import numpy as np

from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.domain.words import Words
from undersong.guides.weather.plays import Dates
from undersong.taste.reactions import Reaction, reactions

# Four years, as in the paper. A taste that is older says little, and costs time.
SPAN_DAYS = 1461


class Hearings(NamedTuple):
    track: Words
    date: Dates


def hearings(history: History) -> Hearings:
    """Tracks that were heard, unless the weather chose them, which would prove itself right."""
    heard = (reactions(history) >= Reaction.LET_PLAY) | (history.outcome == Outcome.PLAYED.value)
    heard &= history.weather == ""
    # An export in UTC is taken to be from where the listener last was.
    offsets = history.offset_s[heard & np.isfinite(history.offset_s)]
    date = history.local_days(offsets[-1] if len(offsets) else 0)
    heard &= date > date[heard].max(initial=0) - SPAN_DAYS
    return Hearings(history.track[heard], date[heard])
