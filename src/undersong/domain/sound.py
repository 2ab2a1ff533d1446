"""What is measured in a track's audio, and what is derived from that."""

from dataclasses import dataclass

Span = tuple[float, float]
"""A start and an end, in seconds."""


@dataclass(frozen=True, slots=True)
class Descriptor:
    """One family's measurements of a track. Only `undersong.audio` can read `data`."""

    family: str
    version: int
    data: bytes


@dataclass(frozen=True, slots=True)
class Traits:
    """What Undersong shows and chooses by. Derived from descriptors, with no decoding."""

    duration_s: float
    audible: Span
    """The track without the silence before and after it."""
    loudness_lufs: float | None
    peak: float
    """The largest sample, where full scale is 1."""
    bpm: float | None
    choruses: tuple[Span, ...]
    timbre: tuple[float, ...]
    """The three principal components of the focus paper's 35 features."""
    embedding: tuple[float, ...]
    """Euclidean distance between two of these is how unlike the tracks sound."""
    set_aside: str | None
    """Why the track belongs in no mix, as a clause such as "shorter than 20 seconds"."""
