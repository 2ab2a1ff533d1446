"""Tuning, key and chords, from pitch-class profiles (Gómez 2006).

Keys and chords are numbered alike: 0 to 11 are C major to B major, and 12 to 23 the minors.
"""

import numpy as np

from undersong.audio.signals.blocks import Signal
from undersong.audio.signals.pitches import LOWEST_CLASS, STEPS_PER_OCTAVE, STEPS_PER_SEMITONE
from undersong.audio.signals.spectra import TINY

_FROM_TONIC = np.add.outer(np.arange(12), np.arange(12)) % 12
_TRIADS = np.array(
    [
        np.roll(np.isin(np.arange(12), (0, third, 7)), root)
        for third in (4, 3)
        for root in range(12)
    ],
    np.float32,
)
_SURENESS = 8  # A triad that correlates better by 0.1 is about twice as likely.
# C, Em, G, Bm and so on, which is the order in which the activity paper breaks ties.
_CIRCLE_OF_FIFTHS = np.array([(7 * i % 12, 12 + (7 * i + 4) % 12) for i in range(12)]).ravel()

# Each step as a point on a circle that goes round once in a semitone.
_SEMITONES = np.arange(STEPS_PER_OCTAVE) / STEPS_PER_SEMITONE
_TURNS = np.exp(2j * np.pi * _SEMITONES).astype(np.complex64)
# Noise's peaks agree on a tuning by less than this many standard errors (Rayleigh's test), or,
# where long noise shows the grid of the spectrum's bins, by less than this share.
_CHANCE, _LEAST_AGREEMENT = 3, 0.025


def tuning(steps: Signal) -> float | None:
    """How many semitones, from -0.5 to 0.5, the notes lie above those of A = 440 Hz.

    Each frame of (n_frames, STEPS_PER_OCTAVE) sums to 1. None means that there are no notes.
    """
    votes = steps @ _TURNS
    chance = max(_CHANCE * np.linalg.norm(votes), _LEAST_AGREEMENT * len(votes))
    return float(np.angle(votes.sum()) / (2 * np.pi)) if abs(votes.sum()) > chance else None


def pitch_classes(steps: Signal, semitones_sharp: float) -> Signal:
    """Gather (..., STEPS_PER_OCTAVE) into (..., 12) from C, leaving out what lies between notes."""
    notes = _SEMITONES + LOWEST_CLASS - semitones_sharp
    apart = (np.subtract.outer(notes, np.arange(12)) + 6) % 12 - 6
    return steps @ np.where(abs(apart) < 0.5, np.cos(np.pi * apart) ** 2, 0).astype(np.float32)


def key_cues(profiles: Signal) -> Signal:
    """For each of the 24 keys, (n_profiles, 12) profiles as seen from its tonic.

    Major and minor keys have columns of their own, and a last column marks the minors. So their
    weights are key profiles, and a key's score is a sum of correlations with them.
    """
    by_mode = np.kron(np.eye(2), np.hstack(list(standardise(profiles)[:, _FROM_TONIC])))
    return np.column_stack([by_mode, np.arange(24) >= 12]).astype(np.float32)


def chord_shares(profiles: Signal) -> Signal:
    """(2, 12) shares of the time that go to each major and minor triad, split where in doubt.

    `profiles` are (n_windows, 12) and standardised.
    """
    odds = np.exp(_SURENESS * profiles @ standardise(_TRIADS).T)
    return np.asarray((odds / odds.sum(axis=1, keepdims=True)).mean(axis=0).reshape(2, 12))


def standardise(profiles: Signal) -> Signal:
    """Centre and scale (n, 12) profiles, so that the product of two is their correlation."""
    centred = profiles - profiles.mean(axis=1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=1, keepdims=True) + TINY))


def commonest_chord(profiles: Signal) -> int:
    """The triad that most often fits (n_windows, 12) profiles best."""
    counts = np.bincount((profiles @ _TRIADS.T).argmax(axis=1), minlength=24)
    return int(_CIRCLE_OF_FIFTHS[counts[_CIRCLE_OF_FIFTHS].argmax()])
