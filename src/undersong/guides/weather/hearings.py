"""What in a listener's history counts as a play."""

from typing import NamedTuple

import numpy as np

from undersong.domain.catalog import Mask
from undersong.domain.history import History
from undersong.domain.listen import Outcome
from undersong.domain.words import Words
from undersong.guides.weather.plays import Dates
from undersong.taste.reactions import Reaction, reactions_for_guides

# Four years, as in the paper. A taste that is older says little, and costs time.
SPAN_DAYS = 1461


class Hearings(NamedTuple):
    track: Words
    date: Dates


def hearings(history: History, offset_s: float) -> Hearings:
    """A play that was exported in UTC is dated by the listener's usual `offset_s` from it."""
    heard, date = _heard(history), history.local_days(offset_s)
    if len(dates := date[heard]):
        # Not from the very last, or one play with a slip in its year would hide all the others.
        heard &= date > dates[int(0.99 * (len(dates) - 1))] - SPAN_DAYS
    return Hearings(history.track[heard], date[heard])


def _heard(history: History) -> Mask:
    """Unless the weather chose the track, which would prove itself right."""
    heard = reactions_for_guides(history) >= Reaction.LET_PLAY
    heard |= history.outcome == Outcome.PLAYED.value
    return np.asarray(heard & (history.weather == ""))
