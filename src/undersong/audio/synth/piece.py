"""What a piece is to be, and where its sections fall."""

import re
from dataclasses import dataclass
from typing import Literal

from undersong.domain.tags import Tags

Ensemble = Literal["keys", "strings", "mallets", "glass"]

BEATS_PER_BAR = 4
_NATURALS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}


@dataclass(frozen=True, slots=True)
class Piece:
    """A recipe for music in 4/4. Equal pieces give equal samples."""

    title: str = "Untitled"
    artist: str = "Undersong"
    bpm: float = 100
    key: str = "C major"
    """As in "F# minor" or "Bb major"."""
    energy: float = 0.5
    """From 0 (quiet, dark and without drums) to 1 (loud, bright and busy)."""
    form: str = "IVCVCO"
    """A letter a section: Intro, Verse, Chorus, Bridge, Outro, or Through-composed.

    Choruses repeat their chords and melody, verses only their chords, and T nothing.
    """
    seed: int = 0
    ensemble: Ensemble = "keys"
    album: str | None = None
    genre: str | None = None
    number: int | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch("[A-G][#b]? (major|minor)", self.key):
            raise ValueError(f'A key is written as in "F# minor", not {self.key!r}.')
        if not re.fullmatch("[IVCBOT]+", self.form):
            raise ValueError(f"A form is made of the letters IVCBOT, not {self.form!r}.")
        if self.bpm <= 0 or not 0 <= self.energy <= 1:
            raise ValueError("The tempo must be positive, and the energy from 0 to 1.")

    @property
    def tonic(self) -> int:
        """The key's pitch class, where C is 0."""
        return (_NATURALS[self.key[0]] + {"#": 1, "b": -1, " ": 0}[self.key[1]]) % 12

    @property
    def minor(self) -> bool:
        return self.key.endswith("minor")

    @property
    def tags(self) -> Tags:
        return Tags(self.title, self.artist, self.album, genre=self.genre, number=self.number)

    def seconds(self, beats: float) -> float:
        return beats * 60 / self.bpm

    def bars(self, section: str) -> int:
        """A section's length. At most tempos, "IVC" lasts 32 to 45 s and a chorus 10 to 20 s."""
        full = 4 if self.bpm < 96 else 8
        match section:
            case "I":
                return 4 if self.seconds((4 + 2 * full) * BEATS_PER_BAR) <= 40 else 2
            case "B":
                return 4
            case "O":
                return 2
            case _:
                return full
