"""The five preference levels, and how presses and concentration reveal them (section 3.2)."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from undersong.domain.history import History
from undersong.domain.listen import Concentration
from undersong.learn.hiercost import tree_distances
from undersong.taste.reactions import Reaction, reactions_for_guides

UNKNOWN = -1


class Level(IntEnum):
    """In the order of the five-point scale: a rating is its level plus one."""

    DISLIKE_VERY_MUCH = 0
    DISLIKE = 1
    NEUTRAL = 2
    LIKE = 3
    LIKE_VERY_MUCH = 4


KNOWN_AS = {
    Level.DISLIKE_VERY_MUCH: "Another chance for a track that you turned down",
    Level.DISLIKE: "Another chance for a track that you turned down",
    Level.NEUTRAL: "It has sat well with you before",
    Level.LIKE: "You seem to like this one",
    Level.LIKE_VERY_MUCH: "One of your favourites",
}
"""The reason for playing a track whose level the listener has shown."""

# Figure 4: the three mild levels are siblings, since none of them disturbs concentration.
_BRANCH = {Level.LIKE_VERY_MUCH: "absorbing", Level.DISLIKE_VERY_MUCH: "irritating"}
LEVEL_DISTANCES = tree_distances([(_BRANCH.get(level, "suitable"), level.name) for level in Level])


def levels(history: History) -> NDArray[np.intp]:
    """One `Level` a listen, or `UNKNOWN`. Only a strong feeling breaks into concentration."""
    reaction = reactions_for_guides(history)
    kept, skipped = reaction == Reaction.KEPT, reaction == Reaction.SKIPPED
    concentrating = history.concentration == Concentration.HIGH.value
    conditions = {
        Level.LIKE_VERY_MUCH: kept & concentrating,
        Level.LIKE: kept,
        Level.DISLIKE_VERY_MUCH: skipped & concentrating,
        Level.DISLIKE: skipped,
        Level.NEUTRAL: reaction == Reaction.LET_PLAY,
    }
    return np.select(list(conditions.values()), list(conditions), UNKNOWN)
