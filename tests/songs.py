"""Descriptors of three kinds of song, whose tempo, melody and harmony say nothing of their kind."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from undersong.audio import describe as analysis
from undersong.audio.families import HARMONY, LEVEL, MELODY, PATTERN, RHYTHM
from undersong.audio.synth import Piece, render, write
from undersong.guides.activity.pipeline.method import OURS

QUICK = replace(OURS, splits=1, trees=3)

# In order of arousal, with how hard each is overdriven.
_KINDS = {
    "still": (Piece(bpm=60, energy=0.05, form="T", ensemble="strings"), 1),
    "easy": (Piece(bpm=100, energy=0.6, form="C"), 1),
    "wild": (Piece(bpm=150, energy=1, form="C"), 100),
}


def songs(kind, count=12, start=0):
    return [f"{kind}-{number}" for number in range(start, start + count)]


@cache
def describe(song):
    """The kinds are at -24, -16 and -8 LUFS. A song of any other kind has not been measured."""
    kind, number = song.split("-")
    if kind not in _KINDS:
        return ()
    place, heard = list(_KINDS).index(kind), _heard(kind)
    rng = np.random.default_rng([place, int(number)])

    def varied(family, **fields):
        record = family.unpack(heard)
        near = {x: record[x] * rng.lognormal(0, 0.03, record[x].shape) for x in record.dtype.names}
        return family.pack(**near | fields)

    own = (
        varied(PATTERN),
        varied(LEVEL, loudness_lufs=rng.normal(-24 + 8 * place, 0.5)),
        varied(RHYTHM, bpm=rng.uniform(80, 160)),
        MELODY.pack(bihistogram=rng.random((60, 60))),
        HARMONY.pack(key=rng.integers(12), key_minor=rng.integers(2), chord=rng.integers(12)),
    )
    return tuple({descriptor.family: descriptor for descriptor in (*heard, *own)}.values())


@cache
def _heard(kind):
    piece, drive = _KINDS[kind]
    sound = render(piece)
    with TemporaryDirectory() as folder:
        path = Path(folder, "song.wav")
        write(path, 0.5 * np.tanh(drive * sound.samples[:, : 10 * sound.rate]), sound.rate)
        return analysis.describe(path).descriptors
