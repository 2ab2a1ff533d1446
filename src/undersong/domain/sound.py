"""What is measured in a track's audio, and what is derived from that."""

from dataclasses import dataclass
from math import inf

Span = tuple[float, float]
"""A start and an end, in seconds."""

WHOLE_FILE: Span = (0.0, inf)


@dataclass(frozen=True, slots=True)
class Descriptor:
    """One family's measurements of a track. Only `undersong.audio` can read `data`."""

    family: str
    version: int
    data: bytes


@dataclass(frozen=True, slots=True, kw_only=True)
class Traits:
    """What Undersong shows and chooses by. Derived from descriptors, with no decoding."""

    duration_s: float
    audible: Span
    """The track without the silence before and after it."""
    loudness_lufs: float | None
    speakers_lu: float
    """How much louder than that it plays: 3 for mono, which comes from both loudspeakers."""
    peak: float
    """The largest sample, where full scale is 1."""
    surge_lu: float | None
    """The largest sudden rise in loudness, which is what startles."""
    fidelity: float
    """Higher for the better of two encodings of one recording."""
    bpm: float | None
    key: str | None
    """As in "F# minor"."""
    choruses: tuple[Span, ...]
    valence: float | None
    """From -1 to 1, as is arousal. The next five are from 0 to 1."""
    arousal: float | None
    energy: float | None
    danceability: float | None
    acousticness: float | None
    instrumentalness: float | None
    speechiness: float | None
    archetypes: tuple[float, ...]
    """The chances that it is calm, vibrant and intense."""
    timbre: tuple[float, ...]
    """The three principal components of the focus paper's 35 features."""
    embedding: tuple[float, ...]
    """Euclidean distance between two of these is how unlike the tracks sound."""
    set_aside: str | None
    """Why the track belongs in no mix, as a clause such as "shorter than 20 seconds"."""
