"""Real sound for a generated library: a few short tunes, each linked under many names."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.generate import Song
from undersong.audio.synth import Piece, write
from undersong.audio.synth.cover import paint

LENGTH_S = 45
"""Focus plays 30 s at least, and ends a track at its chorus only if that saves 10 s."""

_CHORUS_S = 15.0, 32.0
_RATE = 8000
# No browser plays AIFF, so the server transcodes it.
_SUFFIXES = ".flac", ".mp3", ".m4a", ".opus", ".wav", ".aiff"
_SHARES = 0.4, 0.35, 0.1, 0.08, 0.05, 0.02
_KEYS = "CGDAEBF"
_WITH_COVER, _WITH_CHORUS = 0.75, 0.5


class Tunes:
    """A `benchmarks.generate.Maker`. For an album with no cover, the page draws its own."""

    def __init__(self, folder: Path) -> None:
        self._rng = np.random.default_rng(0)
        self._tunes = [folder / f"tune{suffix}" for suffix in _SUFFIXES]
        self._covers = [folder / f"{key}.png" for key in _KEYS]
        for tune in self._tunes:
            write(tune, _plucked(self._rng), _RATE)
        for cover in self._covers:
            cover.write_bytes(paint(Piece(key=f"{cover.stem} major")))

    def __call__(self, song: Song, stem: Path) -> tuple[Song, Path]:
        tune = self._rng.choice(self._tunes, p=_SHARES)
        path = stem.with_suffix(tune.suffix)
        path.hardlink_to(tune)
        if song.tags.number == 1 and self._rng.random() < _WITH_COVER:
            path.with_name("cover.png").hardlink_to(self._rng.choice(self._covers))
        choruses = (_CHORUS_S,) if self._rng.random() < _WITH_CHORUS else ()
        traits = replace(song.traits, duration_s=LENGTH_S, audible=(0, LENGTH_S), choruses=choruses)
        return replace(song, traits=traits), path


def _plucked(rng: np.random.Generator) -> NDArray[np.float64]:
    """(1, n) samples: two notes a second, at random from two octaves."""
    time = np.arange(_RATE // 2) / _RATE
    hertz = 220 * 2 ** (rng.integers(24, size=(2 * LENGTH_S, 1)) / 12)
    return (0.2 * np.sin(2 * np.pi * hertz * time) * np.exp(-4 * time)).reshape(1, -1)
