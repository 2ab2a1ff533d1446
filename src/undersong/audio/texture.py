"""The texture family."""

from undersong.audio.family import Family, floats

TEXTURE = Family("texture", 1, floats(unused=()))
