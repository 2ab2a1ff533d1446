"""Descriptors as vectors for the shipped models, on scales where their spread is roughly normal.

NaN means unknown. No feature depends on the playback level.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from undersong.audio.families import HARMONY, LEVEL, RHYTHM, TIMBRE
from undersong.domain.sound import Descriptor

Vector = NDArray[np.float64]

# The spread that a steady sound shows anyway, so that a test tone's logs stay near music's.
_LEAST_DEVIATION = np.array([*[0.003] * 13, 10, 10, 0.001, 10])
_LEAST_MEAN = _LEAST_DEVIATION[13:]


def focus_features(descriptors: Sequence[Descriptor]) -> Vector:
    """The focus paper's 35: 17 means, 17 variances and the tempo in the chorus.

    All but the cepstral means are ratios by nature, and are given as logs.
    """
    timbre = TIMBRE.unpack(descriptors)
    return np.concatenate(
        [
            timbre["means"][:13],
            np.log(timbre["means"][13:] + _LEAST_MEAN),
            np.log(timbre["variances"] + _LEAST_DEVIATION**2),
            np.log([RHYTHM.unpack(descriptors)["chorus_bpm"]]),
        ]
    )


def sound_features(descriptors: Sequence[Descriptor]) -> dict[str, Vector]:
    """What the embedding is made from, by aspect of the sound."""
    rhythm, harmony = RHYTHM.unpack(descriptors), HARMONY.unpack(descriptors)
    dynamics = np.log1p([LEVEL.unpack(descriptors)["range_lu"]])
    pulse = [rhythm["bpm"], rhythm["clarity"] + 0.05, rhythm["attack"] + 0.01]
    # Sorted, the profile says how few pitch classes carry the music, in whatever key.
    scale_share = np.sort(harmony["profile"])[-7:].sum()
    return {
        "timbre": np.concatenate([focus_features(descriptors)[:-1], dynamics]),
        "rhythm": np.concatenate([np.log(pulse), np.sqrt(rhythm["modulation"])]),
        "harmony": np.concatenate([harmony["intervals"], [harmony["change"], scale_share]]),
    }
