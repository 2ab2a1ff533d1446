"""The fingerprint, from the level of every semitone through the track."""

from functools import cache

import numpy as np

from undersong.audio.blocks import Signal
from undersong.audio.fingerprint import (
    CIRCLE_S,
    FINGERPRINT,
    N_BLENDS,
    N_HARMONICS,
    N_MOTIONS,
    coin_flips,
)
from undersong.audio.spectra import LONG_FPS, TINY, Spectra
from undersong.domain.sound import Descriptor

_NOTES = np.arange(45, 105)
_EDGE = 10 ** (-30 / 20)
_FLOOR = 0.3
_LAG = 2
_SHORTEST_S = 5
_LEAST_CHANGE = 0.03
_pack = np.errstate(invalid="ignore")(FINGERPRINT.pack)
_UNKNOWN = _pack(motion=0, course=0)


class FingerprintMeter:
    """Keeps the magnitude of each semitone in every long frame."""

    def __init__(self) -> None:
        self._notes: list[Signal] = []

    def hear(self, spectra: Spectra) -> None:
        filters = _note_filters(spectra.half.shape[1] * 25)
        self._notes.append(spectra.long[:, : len(filters)] @ filters)

    def report(self) -> Descriptor:
        return fingerprint(np.concatenate(self._notes))


def fingerprint(notes: Signal) -> Descriptor:
    """The fingerprint of (n_long, n_notes) magnitudes."""
    level = notes.sum(axis=1)
    heard = np.flatnonzero(level > _EDGE * level.sum() / max(len(level), 1) + TINY)
    if len(heard) < _SHORTEST_S * LONG_FPS:
        return _UNKNOWN
    changes = _changes(notes[heard[0] : heard[-1] + 1])
    if np.median(np.abs(changes).max(axis=1)) < _LEAST_CHANGE:
        return _UNKNOWN
    return _pack(
        length_s=len(changes) / LONG_FPS,
        motion=_bytes(_motion(changes)),
        course=_bytes(_course(changes)),
    )


def _changes(notes: Signal) -> Signal:
    level = notes.mean(axis=1, keepdims=True)
    logs = np.log(notes + _FLOOR * (level + 0.1 * level.mean()))
    logs -= logs.mean(axis=1, keepdims=True)
    weights = level / (level + 0.1 * level.mean())
    return np.asarray(weights * (logs - weights.T @ logs / weights.sum()))


def _motion(changes: Signal) -> Signal:
    follows = changes[:-_LAG].T @ changes[_LAG:]
    before, after = (coin_flips(name, len(follows), N_MOTIONS) for name in ("before", "after"))
    return np.asarray((before * ((follows - follows.T) @ after)).sum(axis=0))


def _course(changes: Signal) -> Signal:
    turns = (np.arange(len(changes)) - len(changes) / 2) / (LONG_FPS * CIRCLE_S)
    angles = np.outer(np.arange(1, N_HARMONICS + 1), 2 * np.pi * turns).astype(np.float32)
    waves = np.stack([np.cos(angles) @ changes, np.sin(angles) @ changes], axis=2)
    blends = coin_flips("blends", N_HARMONICS * N_BLENDS, changes.shape[1])
    course = blends.reshape(N_HARMONICS, N_BLENDS, -1) @ waves
    return np.asarray(course / np.sqrt(np.linalg.norm(course, axis=(1, 2), keepdims=True) + TINY))


def _bytes(values: Signal) -> Signal:
    return np.asarray(np.rint(values * 127 / (np.abs(values).max() + TINY)))


@cache
def _note_filters(rate: int) -> Signal:
    pitches = 69 + 12 * np.log2(np.maximum(np.fft.rfftfreq(4096, 1 / rate), 1) / 440)
    pitches = pitches[pitches < _NOTES[-1] + 1]
    return np.maximum(1 - np.abs(pitches[:, None] - _NOTES), 0).astype(np.float32)
