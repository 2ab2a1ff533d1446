"""The descriptor families."""

import numpy as np

from undersong.audio.family import CompactFamily, Family, floats
from undersong.audio.fingerprint import FINGERPRINT
from undersong.audio.texture import TEXTURE

MAX_CHORUSES = 16
"""More than a song has, even counting a last chorus sung over and over."""

# These never change, so that they stay known while any other family is out of date.
LENGTH = Family("length", 1, np.dtype([("duration_s", "<f8")]))
ENCODING = Family("encoding", 1, floats(kbit_s=(), lossless=()))
LEVEL = Family(
    "level",
    1,
    floats(loudness_lufs=(), speakers_lu=(), range_lu=(), surge_lu=(), peak=(), audible_s=(2,)),
)
TIMBRE = Family("timbre", 1, floats(means=(17,), variances=(17,)))
RHYTHM = Family(
    "rhythm",
    1,
    floats(bpm=(), chorus_bpm=(), clarity=(), attack=(), danceability=(), modulation=(6,)),
)
PATTERN = CompactFamily("pattern", 1, floats(pattern=(24, 60), histogram=(60,)))
MELODY = CompactFamily("melody", 1, floats(bihistogram=(60, 60)))
HARMONY = Family(
    "harmony",
    1,
    floats(
        profile=(12,),
        intervals=(6,),
        change=(),
        tuning_cents=(),
        key=(),
        key_minor=(),
        key_strength=(),
        major_margin=(),
        chord=(),
        chord_minor=(),
    ),
)
STRUCTURE = Family("structure", 1, floats(choruses_s=(MAX_CHORUSES, 2)))

_ALL = (
    LENGTH, ENCODING, LEVEL, TIMBRE, TEXTURE, RHYTHM, PATTERN, MELODY, HARMONY, STRUCTURE,
    FINGERPRINT,
)  # fmt: skip
VERSIONS: dict[str, int] = {family.name: family.version for family in _ALL}
