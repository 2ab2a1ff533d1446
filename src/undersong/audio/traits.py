"""From stored descriptors to the traits that Undersong shows and chooses by."""

import math
from collections.abc import Iterable

import numpy as np

from undersong.audio.families import ENCODING, HARMONY, LENGTH, LEVEL, RHYTHM, STRUCTURE
from undersong.audio.models.features import Vector, focus_features, sound_features
from undersong.audio.models.projection import Rating, shipped, stimulation
from undersong.domain.sound import Descriptor, Span, Traits

VERSION = 7
"""Raise this when `derive` or a shipped model changes. Nothing is decoded again."""

SHORTEST_S = 20
LONGEST_S = 3600
SPOKEN = 0.66
"""Speechiness above this is speech alone, as on Spotify's scale, and rap lies below."""

_USUAL_SPEECHINESS = 0.04  # The median of music
_DIGITS = 4
_NOTES = "C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"
_MOST_KBIT_S = 100_000  # Twice that of eight channels of floats at 192 kHz


def derive(descriptors: Iterable[Descriptor]) -> Traits:
    """A track's traits, all finite. A family that is missing or out of date counts as average."""
    stored = tuple(descriptors)
    level, models = LEVEL.unpack(stored), shipped()
    duration_s = _known(LENGTH.unpack(stored)["duration_s"], 6)
    loudness_lufs, peak = _known(level["loudness_lufs"], 2), _known(level["peak"], 6)
    silent = peak is not None and loudness_lufs is None
    heard = () if silent else stored  # What is measured of silence is only its dither.
    features = sound_features(heard)
    valence, arousal = _rounded(models.mood(features))
    energy, danceability, acousticness = (
        _rate(rating, features)
        for rating in (models.energy, models.danceability, models.acousticness)
    )
    stimulus = stimulation(
        arousal=arousal, energy=energy, danceability=danceability, acousticness=acousticness
    )
    instrumentalness = _rate(models.instrumentalness, features)
    speechiness = round(float(voiced(models.speechiness(features), instrumentalness)), _DIGITS)
    choruses = STRUCTURE.unpack(stored)["choruses_s"].tolist()
    whole = 0.0, duration_s or 0.0
    return Traits(
        duration_s=whole[1],
        audible=_span(*level["audible_s"].tolist(), within=whole) or whole,
        loudness_lufs=loudness_lufs,
        speakers_lu=_known(level["speakers_lu"], 2) or 0.0,
        peak=1.0 if peak is None else peak,  # Full scale, so that nothing is turned up to clip.
        surge_lu=_known(level["surge_lu"], 2),
        fidelity=_fidelity(ENCODING.unpack(stored)),
        bpm=_known(RHYTHM.unpack(stored)["bpm"], 1),
        key=_key(HARMONY.unpack(stored)),
        choruses=tuple(span for ends in choruses if (span := _span(*ends, within=whole))),
        valence=valence,
        arousal=arousal,
        energy=energy,
        danceability=danceability,
        acousticness=acousticness,
        instrumentalness=instrumentalness,
        speechiness=speechiness,
        archetypes=_shares(models.archetypes(stimulus)),
        timbre=_rounded(models.focus(focus_features(heard))),
        embedding=_rounded(models.embedding(features)),
        set_aside=_reason_to_set_aside(duration_s, speechiness, silent=silent),
    )


def voiced(speechiness: Vector, instrumentalness: Vector | float) -> Vector:
    """Speechiness, of which a hint needs a voice, since rain and drums are as tuneless as speech.

    Plain speech needs none: a monotonous reader's pitch hardly glides.
    """
    most = _USUAL_SPEECHINESS + np.square(1 - instrumentalness)
    return np.where(speechiness > SPOKEN, speechiness, np.minimum(speechiness, most))


def _reason_to_set_aside(
    duration_s: float | None, speechiness: float, *, silent: bool
) -> str | None:
    if duration_s is not None and duration_s < SHORTEST_S:
        return f"shorter than {SHORTEST_S} seconds"
    if duration_s is not None and duration_s > LONGEST_S:
        return "longer than an hour"
    if silent:
        return "silent"
    return "sounds like a podcast or an audiobook" if speechiness > SPOKEN else None


def _key(harmony: np.void) -> str | None:
    if np.isnan(harmony["key"]):
        return None
    return f"{_NOTES[int(harmony['key'])]} {'minor' if harmony['key_minor'] else 'major'}"


def _fidelity(encoding: np.void) -> float:
    """From 0 to 1 by bit rate for a lossy copy, and from 1 to 2 for a lossless one."""
    kbit_s = min(_known(encoding["kbit_s"], 1) or 0, _MOST_KBIT_S)
    return round(bool(encoding["lossless"] > 0) + kbit_s / _MOST_KBIT_S, 6)


def _rate(rating: Rating, features: Vector) -> float:
    return round(float(rating(features)), _DIGITS)


def _rounded(values: Vector) -> tuple[float, ...]:
    return tuple(values.round(_DIGITS).tolist())


def _shares(chances: Vector) -> tuple[float, ...]:
    """Rounded so that they still sum to 1."""
    return _rounded(np.diff(chances.cumsum().round(_DIGITS), prepend=0))


def _known(value: float, digits: int) -> float | None:
    return round(float(value), digits) if math.isfinite(value) else None


def _span(start: float, end: float, *, within: Span) -> Span | None:
    """The span to the millisecond, or None if it is unknown or empty."""
    return (round(start, 3), min(round(end, 3), within[1] or math.inf)) if start < end else None
