"""Finding one recording in several files, from their fingerprints alone.

A fingerprint has two parts. Its `motion` says which notes tend to follow which, whenever they do,
and gives the keys of an index. Its `course` says what happens when, and decides.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

from undersong.audio.family import Family
from undersong.domain.sound import Descriptor

N_MOTIONS = 160
N_HARMONICS, N_BLENDS = 24, 8
CIRCLE_S = 25.4
"""The course is wrapped round a circle this long, which is a whole number of no usual bar."""

FINGERPRINT = Family(
    "fingerprint",
    1,
    np.dtype(
        [
            ("length_s", "<f4"),
            ("motion", "i1", N_MOTIONS),
            ("course", "i1", (N_HARMONICS, N_BLENDS, 2)),
        ]
    ),
)

_TABLES, _DIGITS, _AXES = 12, 4, 128
_PROBES = 24

_LEAST_LIKENESS = 0.8
_LENGTH_SLACK_S, _LENGTH_SLACK = 1.5, 0.02
_SHIFT_SLACK_S = 0.6
_SHIFTS = 512


@dataclass(frozen=True, slots=True)
class Keys:
    """A track is indexed under `stored`. Its other copies are among those under `sought`."""

    stored: tuple[int, ...] = ()
    sought: tuple[int, ...] = ()


def keys(descriptors: Iterable[Descriptor]) -> Keys:
    """A track's keys, of which silence and steady sounds have none."""
    fingerprint = _unpack(descriptors)
    if np.isnan(fingerprint["length_s"]):
        return Keys()
    axes = coin_flips("axes", N_MOTIONS, _TABLES * _DIGITS * _AXES)
    along = (fingerprint["motion"] @ axes).reshape(_TABLES, _DIGITS, _AXES)
    along = np.concatenate([along, -along], axis=2)
    nearest = np.argsort(-along, kind="stable")[:, :, :4]
    closeness = np.take_along_axis(along, nearest, axis=2)
    choices = np.indices([4] * _DIGITS).reshape(_DIGITS, -1)
    digit = np.arange(_DIGITS)[:, None]
    numbers = (nearest[:, digit, choices] * (2 * _AXES) ** digit).sum(axis=1)
    numbers = numbers * _TABLES + np.arange(_TABLES)[:, None]
    order = np.argsort(-closeness[:, digit, choices].sum(axis=1), kind="stable")[:, :_PROBES]
    likeliest = np.take_along_axis(numbers, order, axis=1)
    return Keys(tuple(likeliest[:, 0].tolist()), tuple(likeliest.ravel().tolist()))


def same_recording(a: Iterable[Descriptor], b: Iterable[Descriptor]) -> bool:
    """Whether two tracks are copies of one recording."""
    return likeness(a, b) >= _LEAST_LIKENESS


def likeness(a: Iterable[Descriptor], b: Iterable[Descriptor]) -> float:
    """How well two tracks' courses correlate when lined up, or 0 if their lengths differ."""
    one, other = _unpack(a), _unpack(b)
    excess_s = abs(one["length_s"] - other["length_s"])
    if not excess_s <= _LENGTH_SLACK_S + _LENGTH_SLACK * min(one["length_s"], other["length_s"]):
        return 0.0
    ours, theirs = (record["course"] @ (1, 1j) for record in (one, other))
    by_shift = np.fft.irfft(np.r_[0, (ours * theirs.conj()).sum(axis=1)], _SHIFTS) * _SHIFTS / 2
    near = np.abs(np.fft.fftfreq(_SHIFTS)) * CIRCLE_S <= excess_s / 2 + _SHIFT_SLACK_S
    return float(by_shift[near].max() / (np.linalg.norm(ours) * np.linalg.norm(theirs)))


_unpack = np.errstate(invalid="ignore")(FINGERPRINT.unpack)


@cache
def coin_flips(name: str, rows: int, columns: int) -> NDArray[np.float32]:
    """A random matrix of 1 and -1. Unlike NumPy's generators, a hash will never change."""
    noise = np.frombuffer(shake_128(name.encode()).digest(rows * columns), np.uint8)
    return (noise & 1).astype(np.float32).reshape(rows, columns) * 2 - 1
