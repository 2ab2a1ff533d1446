"""Tuning, key and chords, from pitch-class profiles (Gómez 2006).

Keys and chords are numbered alike: 0 to 11 are C major to B major, and 12 to 23 the minors.
"""

from collections.abc import Iterable

import numpy as np

from undersong.audio.blocks import Signal
from undersong.audio.families import HARMONY
from undersong.audio.pitches import LOWEST_CLASS, STEPS_PER_OCTAVE, STEPS_PER_SEMITONE
from undersong.audio.spectra import TINY
from undersong.domain.sound import Descriptor

_NOTES = "C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"

# Temperley 2007
_KEY_PROFILES = (
    (0.748, 0.060, 0.488, 0.082, 0.670, 0.460, 0.096, 0.715, 0.104, 0.366, 0.057, 0.400),
    (0.712, 0.084, 0.474, 0.618, 0.049, 0.460, 0.105, 0.747, 0.404, 0.067, 0.133, 0.330),
)
_TRIADS = np.isin(np.arange(12), (0, 4, 7)), np.isin(np.arange(12), (0, 3, 7))
# C, Em, G, Bm and so on, which is the order in which the activity paper breaks ties.
_CIRCLE_OF_FIFTHS = np.array([(7 * i % 12, 12 + (7 * i + 4) % 12) for i in range(12)]).ravel()


def key_name(descriptors: Iterable[Descriptor]) -> str | None:
    """A track's key as in "F# minor", or None if it has none."""
    harmony = HARMONY.unpack(descriptors)
    if np.isnan(harmony["key"]):
        return None
    return f"{_NOTES[int(harmony['key'])]} {'minor' if harmony['key_minor'] else 'major'}"


def tuning(steps: Signal) -> float:
    """How many semitones, from -0.5 to 0.5, a (STEPS_PER_OCTAVE,) profile lies above A = 440 Hz."""
    return float(-np.angle(np.fft.rfft(steps)[12]) / (2 * np.pi))


def pitch_classes(steps: Signal, semitones_sharp: float) -> Signal:
    """Gather (..., STEPS_PER_OCTAVE) into (..., 12) from C, leaving out what lies between notes."""
    notes = np.arange(STEPS_PER_OCTAVE) / STEPS_PER_SEMITONE + LOWEST_CLASS - semitones_sharp
    apart = (np.subtract.outer(notes, np.arange(12)) + 6) % 12 - 6
    return steps @ np.where(abs(apart) < 0.5, np.cos(np.pi * apart) ** 2, 0).astype(np.float32)


def key_correlations(profile: Signal) -> Signal:
    """How well a (12,) profile fits each of the 24 keys, from -1 to 1."""
    return _standardise(profile) @ _KEYS


def commonest_chord(profiles: Signal) -> int:
    """The triad that most often fits (n_windows, 12) profiles best."""
    counts = np.bincount((profiles @ _CHORDS).argmax(axis=1), minlength=24)
    return int(_CIRCLE_OF_FIFTHS[counts[_CIRCLE_OF_FIFTHS].argmax()])


def _standardise(profile: Signal) -> Signal:
    centred = profile - profile.mean()
    return np.asarray(centred / (np.linalg.norm(centred) + TINY))


def _transpositions(major_and_minor: Iterable[Iterable[float]]) -> Signal:
    """(12, 24) templates, whose product with a standardised profile is their correlation."""
    on_c = [_standardise(np.fromiter(template, np.float32)) for template in major_and_minor]
    return np.column_stack([np.roll(template, root) for template in on_c for root in range(12)])


_KEYS, _CHORDS = _transpositions(_KEY_PROFILES), _transpositions(_TRIADS)
