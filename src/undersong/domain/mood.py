"""Feelings, as points of the plane of valence and arousal, and journeys between them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from undersong.domain.errors import UndersongError


@dataclass(frozen=True, slots=True)
class Feeling:
    valence: float
    """From -1, unpleasant, to 1, pleasant."""
    arousal: float
    """From -1, sleepy, to 1, excited."""

    def distance(self, other: "Feeling") -> float:
        return math.hypot(self.valence - other.valence, self.arousal - other.arousal)


class Method(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


@dataclass(frozen=True, slots=True, kw_only=True)
class Journey:
    start: Feeling
    target: Feeling
    training: bool = False
    """Whether the music waits after each track to be told how the listener feels."""
    tracks: int = 10
    """How many the way should take. It is the paper's k, after which training ends."""
    method: Method = Method.DEFAULT
    began: float | None = None
    """Seconds since the epoch, given by the session. It tells one journey from another."""


EMOTIONS: Mapping[str, Feeling] = {
    "energy": Feeling(0.25, 0.8),
    "fun": Feeling(0.55, 0.55),
    "happiness": Feeling(0.8, 0.25),
    "sensuality": Feeling(0.7, -0.25),
    "calm": Feeling(0.4, -0.7),
    "sadness": Feeling(-0.7, -0.45),
    "anxiety": Feeling(-0.45, 0.65),
    "anger": Feeling(-0.8, 0.5),
}
"""The paper's eight, clockwise. It gives no numbers, so these are judgements on Russell's plane."""

_NEUTRAL = "neutral"
_POINTS = {**EMOTIONS, _NEUTRAL: Feeling(0.0, 0.0), "tiredness": Feeling(-0.15, -0.8)}
_EVERYDAY = {
    "energy": "energetic energised energized excited awake alert lively pumped motivated",
    "fun": "playful cheerful upbeat party",
    "happiness": "happy joy joyful glad good",
    "sensuality": "sensual romantic tender",
    "calm": "calmness relaxed relax peaceful serene chill",
    "sadness": "sad down low blue unhappy gloomy melancholy lonely depressed",
    "anxiety": "anxious stressed stress nervous tense worried afraid restless",
    "anger": "angry mad furious annoyed irritated frustrated",
    "tiredness": "tired sleepy exhausted bored",
    _NEUTRAL: "ok okay fine",
}
_NAMED = _POINTS | {
    word: _POINTS[name] for name, words in _EVERYDAY.items() for word in words.split()
}
MOODS = tuple(_NAMED)
"""Every word that `feeling` knows."""


def feeling(word: str) -> Feeling:
    """From an emotion's name, an everyday form of it, or a point such as "0.5,-0.3"."""
    if named := _NAMED.get(word.strip().casefold()):
        return named
    try:
        valence, arousal = map(float, word.split(","))
    except ValueError:
        raise UndersongError(
            f"“{word}” is not a mood; use {', '.join(EMOTIONS)}, a word such as sad or tired, or "
            "valence,arousal as in 0.5,-0.3."
        ) from None
    if not (abs(valence) <= 1 and abs(arousal) <= 1):
        raise UndersongError(f"“{word}” is off the plane; keep valence and arousal from -1 to 1.")
    return Feeling(valence, arousal)


def journey(text: str) -> Journey:
    """From "FROM:TO". One mood alone is a journey that holds it."""
    start, colon, target = text.partition(":")
    if colon and (not start.strip() or not target.strip() or ":" in target):
        raise UndersongError(f"“{text}” is not a journey; write FROM:TO, as in anxious:calm.")
    return Journey(start=feeling(start), target=feeling(target or start))


def name_of(feeling: Feeling) -> str:
    """The nearest emotion, or "neutral" in the middle, or "tiredness" where none of them is."""
    return min(_POINTS, key=lambda name: feeling.distance(_POINTS[name]))
