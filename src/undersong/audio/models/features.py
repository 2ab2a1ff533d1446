"""Descriptors as vectors for the shipped models, on scales where their spread is roughly normal.

NaN means unknown. No feature depends on the playback level.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from undersong.audio.families import HARMONY, PATTERN, RHYTHM, TIMBRE
from undersong.audio.texture import TEXTURE
from undersong.domain.sound import Descriptor

Vector = NDArray[np.float64]

# The spread that a steady sound shows anyway, so that a test tone's logs stay near music's.
_LEAST_DEVIATION = np.array([*[0.003] * 13, 10, 10, 0.001, 10])
_LEAST_MEAN = _LEAST_DEVIATION[13:]
_LEAST_SONES = 1e-3
# The Rhythm Patterns' 60 rates, in runs that widen as they rise.
_RATE_STARTS = (0, 2, 4, 6, 8, 10, 12, 14, 17, 20, 24, 28, 33, 39, 46, 53)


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


def named_features(descriptors: Sequence[Descriptor]) -> dict[str, Vector]:
    """All that the traits and the embedding are made from, in groups."""
    texture = TEXTURE.unpack(descriptors)
    rhythm, harmony = RHYTHM.unpack(descriptors), HARMONY.unpack(descriptors)
    focus = focus_features(descriptors)
    fluctuation = PATTERN.unpack(descriptors)
    histogram, pattern = (
        np.log(fluctuation[name] + _LEAST_SONES) for name in ("histogram", "pattern")
    )
    # Bands in fours, without the highest four, which codecs cut.
    registers = pattern.reshape(6, 4, -1)[:-1].sum(axis=1)
    return {
        **{name: texture[name].ravel() for name in TEXTURE.layout.names or ()},
        "timbre": focus[:17],
        "variety": focus[17:34],
        "beat": np.log([rhythm["clarity"] + 0.05, rhythm["attack"] + 0.01, rhythm["danceability"]]),
        "rates": np.sqrt(rhythm["modulation"]),
        "histogram": np.add.reduceat(histogram, _RATE_STARTS),
        "pattern": np.add.reduceat(registers, _RATE_STARTS[::2], axis=1).ravel(),
        "intervals": np.append(harmony["intervals"], harmony["change"]),
        "mode": np.array([harmony["key_strength"], harmony["major_margin"]]),
    }


def sound_features(descriptors: Sequence[Descriptor]) -> Vector:
    """The `named_features` in a row."""
    return np.concatenate(list(named_features(descriptors).values()), dtype=np.float64)
