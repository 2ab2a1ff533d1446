"""What spoils a track for an activity however well it fits the profile.

The playlists that the profiles were fitted to say nothing of either, so these are judgements.
"""

from dataclasses import dataclass

import numpy as np

from undersong.domain.catalog import Catalog, Column

EVEN_LU = 5.0
"""A smaller surge disturbs nobody. Four in five of the labelled clips stay below it."""
_STARTLING_LU = 12.0  # One in fifty goes above it.

# How far towards anger a track lies, in both valence and arousal, where it is fully angry.
_ANGRY = 0.6
_IN_COMPANY = "breakfast", "lunch", "dinner", "office", "partying", "drinking", "sex"


@dataclass(frozen=True, slots=True, eq=False)
class Hazard:
    degree: Column
    """For each row. At 1, an excellent fit is no better than an average track."""
    clause: str = ""
    taste: bool = True
    """Whether examples can show that the listener does not mind it."""


def hazard(activity: str, catalog: Catalog) -> Hazard:
    """What is unknown is no hazard."""
    if activity == "sleeping":
        surge = (catalog.surge_lu - EVEN_LU) / (_STARTLING_LU - EVEN_LU)
        return Hazard(np.fmax(surge, 0), "it has a sudden loud passage", taste=False)
    if activity in _IN_COMPANY:
        anger = np.minimum(catalog.arousal, -catalog.valence) / _ANGRY
        return Hazard(np.fmax(anger, 0), f"rather harsh for {activity}")
    return Hazard(np.zeros(len(catalog), np.float32))
