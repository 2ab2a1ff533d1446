"""A song as one row of numbers: the paper's descriptors (its Table 1), and then Undersong's own."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from undersong.audio.families import HARMONY, LEVEL, MELODY, PATTERN, RHYTHM
from undersong.audio.models.features import sound_features
from undersong.domain.sound import Descriptor

Features = NDArray[np.float32]
"""(n_songs, n_features), with NaN for what is unknown."""


def _named(descriptors: Sequence[Descriptor]) -> dict[str, NDArray[np.floating]]:
    fluctuation, rhythm = PATTERN.unpack(descriptors), RHYTHM.unpack(descriptors)
    harmony = HARMONY.unpack(descriptors)
    return {
        "histogram": fluctuation["histogram"],
        "pattern": fluctuation["pattern"],
        "loudness": LEVEL.unpack(descriptors)["loudness_lufs"],
        "tempo": rhythm["bpm"],
        "danceability": rhythm["danceability"],
        "melody": MELODY.unpack(descriptors)["bihistogram"],
        **{name: harmony[name] for name in ("chord", "chord_minor", "key", "key_minor")},
        "sound": sound_features(descriptors),
    }


_NAMES = np.array([name for name, values in _named(()).items() for _ in range(values.size)])
_HARMONY = "chord", "chord_minor", "key", "key_minor"
_REDUCED = "loudness", "tempo", "danceability", *_HARMONY


class Choice(StrEnum):
    """The descriptors that a forest is given. All but the last are rows of Table 3."""

    HISTOGRAM = "histogram"
    PATTERN = "pattern"
    LOUDNESS = "loudness"
    TEMPO = "tempo"
    DANCEABILITY = "danceability"
    MELODY = "melody"
    HARMONY = "harmony"
    REDUCED = "reduced"
    """What the paper's recommender uses: all but the two rhythm descriptors and the melody."""
    PAPER = "paper"
    FULL = "full"
    """The reduced set, and the features of timbre, texture and rhythm that the traits use."""


SINGLE = tuple(Choice)[:-3]
"""The choices of one descriptor alone."""

_MADE_OF = {
    Choice.HARMONY: _HARMONY,
    Choice.REDUCED: _REDUCED,
    Choice.PAPER: ("histogram", "pattern", "melody", *_REDUCED),
    Choice.FULL: ("sound", *_REDUCED),
}


def features_of(songs: Iterable[Sequence[Descriptor]]) -> Features:
    rows = (np.concatenate(list(_named(song).values()), axis=None) for song in songs)
    return np.fromiter(rows, np.dtype((np.float32, len(_NAMES))))


def described(features: Features) -> NDArray[np.bool_]:
    """Which songs can be learnt from and rated: not a silent one, or one yet to be measured."""
    return np.asarray(np.isfinite(columns(features, "loudness", "histogram")).all(axis=1))


def columns(features: Features, *names: str) -> Features:
    return features[:, _places(names)]


def chosen(features: Features, choice: Choice) -> Features:
    return columns(features, *_MADE_OF.get(choice, (choice,)))


def dimensions(features: Features) -> Features:
    """(n_songs, 1508): what the paper clusters.

    That number leaves one dimension for the pitch bihistogram, and we give it the mean.
    """
    melody = columns(features, "melody").mean(axis=1)
    return np.column_stack([columns(features, "histogram", "pattern", *_REDUCED), melody])


@cache
def _places(names: tuple[str, ...]) -> NDArray[np.intp]:
    return np.flatnonzero(np.isin(_NAMES, names))
