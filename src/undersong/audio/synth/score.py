"""Composition: each section's chords and melody.

Pitches are worked out as steps of the scale: 0 is the tonic, 7 is its octave.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from random import Random

from undersong.audio.synth.piece import BEATS_PER_BAR, Piece

_MAJOR = (0, 2, 4, 5, 7, 9, 11)
_NATURAL_MINOR = (0, 2, 3, 5, 7, 8, 10)
_MELODIC_MINOR = (0, 2, 3, 5, 7, 9, 11)

# Phrases, a scale degree a bar. Verses and bridges stop on the dominant, and choruses
# come home. Minor keys avoid the diminished chord on the second degree.
_FRAME = {"I": ("1414",), "O": ("41",)}
_MAJOR_PHRASES = _FRAME | {
    "V": ("1645", "1345", "1415", "1625", "1465"),
    "C": ("4151", "6451", "4251", "4541", "6251"),
    "B": ("6345", "2645"),
}
_MINOR_PHRASES = _FRAME | {
    "V": ("1645", "1415", "1765", "1345", "1465"),
    "C": ("6451", "4151", "6341", "4671", "4651"),
    "B": ("3745", "6345"),
}
# The degrees that may follow each degree where there is no phrase to follow.
_NEXT = {"1": "3456", "3": "146", "4": "1356", "5": "146", "6": "1345"}

# Two-bar rhythms, as the beats on which notes start. Each leaves a breath at its end.
_RHYTHMS = (
    (0, 1, 2, 3, 4),
    (0, 2, 3, 4, 6),
    (1, 2, 3, 4, 5),
    (0, 1.5, 2, 3, 4),
    (0, 1, 1.5, 2, 4, 5),
    (0, 2, 3, 3.5, 4, 6),
    (0, 0.5, 1, 2, 3, 4, 5),
    (1, 1.5, 2, 3, 4, 5.5, 6),
)
_MOTIF_BEATS = 2 * BEATS_PER_BAR


@dataclass(frozen=True, slots=True)
class Chord:
    """A triad on a step of the key's scale."""

    piece: Piece
    root: int

    def pitch(self, step: int) -> int:
        """The MIDI note of a step. In a minor key, the dominant has its leading note."""
        minor = _MELODIC_MINOR if self.root == 4 else _NATURAL_MINOR
        octave, degree = divmod(step, 7)
        return self.piece.tonic + 12 * octave + (minor if self.piece.minor else _MAJOR)[degree]

    def holds(self, step: int) -> bool:
        return (step - self.root) % 7 in (0, 2, 4)

    def nearest(self, step: float) -> int:
        """The chord tone closest to a step."""
        around = range(round(step) - 2, round(step) + 3)
        return min(filter(self.holds, around), key=lambda tone: abs(tone - step))

    def voicing(self, previous: tuple[int, ...]) -> tuple[int, ...]:
        """The close position around middle C that the three voices reach with least movement."""
        tones = [self.pitch(s) for s in range(70) if self.holds(s) and 52 <= self.pitch(s) <= 69]
        return min(
            zip(tones, tones[1:], tones[2:], strict=False),
            key=lambda voices: sum(abs(a - b) for a, b in zip(voices, previous, strict=True)),
        )


@dataclass(frozen=True, slots=True)
class Note:
    """A MIDI pitch, with its start and length in beats."""

    beat: float
    beats: float
    pitch: int


@dataclass(frozen=True, slots=True)
class Section:
    """One letter of the form: a chord a bar, and a melody timed from the section's `beat`."""

    letter: str
    beat: int
    chords: tuple[Chord, ...]
    melody: tuple[Note, ...]

    @property
    def end(self) -> int:
        return self.beat + BEATS_PER_BAR * len(self.chords)


def compose(piece: Piece) -> list[Section]:
    """The piece's sections, in order."""
    sections: list[Section] = []
    wandering = _wander(Random(f"{piece.seed} {piece.key}"))
    for index, letter in enumerate(piece.form):
        shared, own = f"{piece.seed} {piece.key} {letter}", f"{piece.seed} {piece.key} {index}"
        degrees = wandering if letter == "T" else _progression(piece, letter, Random(shared))
        chords = tuple(
            Chord(piece, int(degree) - 1) for degree in islice(degrees, piece.bars(letter))
        )
        tune = Random(shared if letter == "C" else own)
        melody = () if letter in "IO" else _melody(chords, tune, lifted=letter == "C")
        sections.append(Section(letter, sections[-1].end if sections else 0, chords, melody))
    return sections


def _progression(piece: Piece, letter: str, random: Random) -> str:
    """The section's phrases in an order of the piece's own. It plays as many as it has room for."""
    phrases = (_MINOR_PHRASES if piece.minor else _MAJOR_PHRASES)[letter]
    return "".join(random.sample(phrases, len(phrases)))


def _wander(random: Random) -> Iterator[str]:
    """Scale degrees without end, each making the run of chords that has been heard least."""
    walk = "54"
    while True:
        choices = random.sample(_NEXT[walk[-1]], len(_NEXT[walk[-1]]))
        # Among equals the tonic wins, which keeps the key clear.
        walk += min(choices, key=lambda d: (walk.count(walk[-2:] + d), walk[-2] == d, d != "1"))
        yield walk[-1]


def _melody(chords: tuple[Chord, ...], random: Random, *, lifted: bool) -> tuple[Note, ...]:
    """A two-bar motif, bent to fit each pair of chords in turn, and closed by a long note."""
    piece = chords[0].piece
    plain = piece.bpm < 80 or piece.energy < 0.3
    rhythm = random.choice(_RHYTHMS[:5] if plain else _RHYTHMS[3:])
    direction, turn = random.choice((-1, 1)), random.randrange(1, len(rhythm) - 1)
    contour = [direction * (1 - 1.4 * abs(i - turn)) for i in range(len(rhythm))]
    centre = ((77 if lifted else 73) - piece.tonic) * 7 / 12 - sum(contour) / len(contour)

    notes: list[Note] = []
    for bar in range(0, len(chords), 2):
        closing = bar == len(chords) - 2
        starts = [beat for beat in rhythm if not closing or beat <= BEATS_PER_BAR]
        under = [chords[bar + int(beat // BEATS_PER_BAR)] for beat in starts]
        height = centre + random.uniform(-1, 1)
        steps = [chord.nearest(height + contour[i]) for i, chord in enumerate(under)]
        if closing and lifted:
            steps[-1] = 7 * round(steps[-2] / 7)
        for i, (start, end) in enumerate(pairwise([*starts, _MOTIF_BEATS - 0.5])):
            if start % 2 and 0 < i < len(steps) - 1 and under[i - 1].holds(steps[i - 1]):
                # On a weak beat, a note passes between its neighbours or turns above them.
                before, after = steps[i - 1], steps[i + 1]
                if abs(before - after) == 2 or before == after:
                    steps[i] = (before + after) // 2 + (before == after)
            notes.append(Note(bar * BEATS_PER_BAR + start, end - start, under[i].pitch(steps[i])))
    return tuple(notes)
