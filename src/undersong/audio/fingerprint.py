"""The fingerprint family."""

from undersong.audio.family import Family, floats

FINGERPRINT = Family("fingerprint", 1, floats(unused=()))
