"""The descriptor families."""

import numpy as np

from undersong.audio.family import Family, floats
from undersong.audio.fingerprint import FINGERPRINT
from undersong.audio.texture import TEXTURE

MAX_CHORUSES = 16
"""More than a song has, even counting a last chorus sung over and over."""

# These never change, so that they stay known while any other family is out of date.
LENGTH = Family("length", 1, np.dtype([("duration_s", "<f8")]))
ENCODING = Family("encoding", 1, floats(kbit_s=(), lossless=()))
LEVEL = Family("level", 1, floats(loudness_lufs=(), range_lu=(), peak=(), audible_s=(2,)))
TIMBRE = Family("timbre", 1, floats(means=(17,), variances=(17,)))
RHYTHM = Family("rhythm", 1, floats(bpm=(), chorus_bpm=(), clarity=(), attack=(), modulation=(6,)))
HARMONY = Family("harmony", 1, floats(profile=(12,), intervals=(6,), change=()))
STRUCTURE = Family("structure", 1, floats(choruses_s=(MAX_CHORUSES, 2)))

_ALL = LENGTH, ENCODING, LEVEL, TIMBRE, TEXTURE, RHYTHM, HARMONY, STRUCTURE, FINGERPRINT
VERSIONS: dict[str, int] = {family.name: family.version for family in _ALL}
