"""Arrangement: who plays what, how loudly and from where."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from random import Random

from undersong.audio.synth.instruments import (
    BASS,
    BELL,
    FLUTE,
    MARIMBA,
    PAD,
    PIANO,
    PLUCK,
    Drum,
    Timbre,
)
from undersong.audio.synth.piece import BEATS_PER_BAR, Ensemble, Piece
from undersong.audio.synth.score import Chord, Section

# The melody, the broken chords, and the instrument that doubles a chorus's melody.
_ENSEMBLES: dict[Ensemble, tuple[Timbre, Timbre, Timbre]] = {
    "keys": (PIANO, PIANO, FLUTE),
    "strings": (PLUCK, PLUCK, FLUTE),
    "mallets": (FLUTE, MARIMBA, BELL),
    "glass": (BELL, PIANO, PLUCK),
}
# The order in which a broken chord takes its voices, from the lowest.
_FIGURES = ((0, 1, 2, 1), (0, 2, 1, 2), (2, 1, 0, 1), (1, 0, 2, 0))
_DYNAMICS = {"I": 0.8, "V": 0.85, "C": 1.0, "B": 0.8, "O": 0.85, "T": 0.85}


@dataclass(frozen=True, slots=True)
class Tone:
    """A pitched sound, held for `beats`."""

    timbre: Timbre
    pitch: int
    beats: float


@dataclass(frozen=True, slots=True)
class Stroke:
    """A sound at a beat of its section, with a linear gain and a pan from -1 (left) to 1."""

    beat: float
    sound: Tone | Drum
    gain: float
    pan: float = 0


def arrange(piece: Piece, section: Section) -> Iterator[Stroke]:
    """Every stroke of a section. Choruses gain a doubled melody, struck chords and more drums."""
    random = Random(f"{piece.seed} {section.beat}")
    for stroke in (*_tune(piece, section), *_backing(piece, section), *_drums(piece, section)):
        # Players vary their touch but keep strict time, so that the tempo is exactly as stated.
        gain = stroke.gain * _DYNAMICS[section.letter] * random.uniform(0.9, 1.1)
        yield Stroke(stroke.beat, stroke.sound, gain, stroke.pan)


def _tune(piece: Piece, section: Section) -> Iterator[Stroke]:
    lead, _, double = _ENSEMBLES[piece.ensemble]
    for note in section.melody:
        gain = 0.65 if note.beat % 1 else 0.9
        yield Stroke(note.beat, Tone(lead, note.pitch, note.beats), gain, 0.1)
        if section.letter == "C":
            yield Stroke(note.beat, Tone(double, note.pitch - 12, note.beats), 0.4 * gain, -0.3)


def _backing(piece: Piece, section: Section) -> Iterator[Stroke]:
    _, broken, _ = _ENSEMBLES[piece.ensemble]
    chorus = section.letter == "C"
    figure = Random(f"{piece.seed} {section.letter}").choice(_FIGURES)
    # Quavers in a slow piece would be heard as a beat of twice the tempo.
    pace = 0.5 if piece.bpm >= 90 and piece.energy >= (0.35 if chorus else 0.6) else 1
    voices: tuple[int, ...] = (55, 60, 64)
    for bar, chord in enumerate(section.chords):
        start = bar * BEATS_PER_BAR
        voices = chord.voicing(voices)
        final = section.letter == "O" and bar == len(section.chords) - 1
        for pitch, pan in zip(voices, (-0.7, 0.7, 0), strict=True):
            yield Stroke(start, Tone(PAD, pitch, BEATS_PER_BAR), 0.2 if chorus else 0.11, pan)
            if final:
                yield Stroke(start, Tone(broken, pitch, BEATS_PER_BAR), 0.45, pan / 2)
            elif chorus:
                for count in range(BEATS_PER_BAR):
                    yield Stroke(start + count, Tone(PLUCK, pitch, 0.75), 0.16, 0.5)
        if final:
            yield Stroke(start, Tone(BASS, _bass(chord, 0), BEATS_PER_BAR), 0.8)
            return
        for i in range(int(BEATS_PER_BAR / pace)):
            beat, voice = i * pace, figure[i % len(figure)]
            tone = Tone(broken, voices[voice], min(1.5, BEATS_PER_BAR - beat))
            yield Stroke(start + beat, tone, 0.25 if beat % 1 else 0.5, 0.25 * voice - 0.6)
        line = (0, 0, 4, 0) if chorus and piece.energy >= 0.5 else (0, 0)
        held = BEATS_PER_BAR / len(line)
        for i, interval in enumerate(line):
            tone = Tone(BASS, _bass(chord, interval), 0.9 * held)
            yield Stroke(start + i * held, tone, 0.6 if i else 0.8)


def _bass(chord: Chord, interval: int) -> int:
    """The MIDI note `interval` steps above the root, in the octave up from B1."""
    return 35 + (chord.pitch(chord.root + interval) - 35) % 12


def _drums(piece: Piece, section: Section) -> Iterator[Stroke]:
    if piece.energy < 0.2 or section.letter == "O":
        return
    drive = piece.energy + {"C": 0.2, "I": -0.3, "B": -0.2}.get(section.letter, 0)
    level = 0.4 + piece.energy
    for bar, beat in product(range(len(section.chords)), range(BEATS_PER_BAR)):
        at = bar * BEATS_PER_BAR + beat
        yield Stroke(at, "shaker", 0.22 * level, 0.4)
        if drive >= 0.8 or (drive >= 0.35 and beat % 2 == 0):
            yield Stroke(at, "kick", 0.9 * level)
        if drive >= 0.45:
            # A bare backbeat would be heard as half the tempo.
            yield Stroke(at, "brush", (0.45 if beat % 2 else 0.2) * level, -0.15)
        if drive >= 0.65 and piece.bpm >= 90:
            yield Stroke(at + 0.5, "shaker", 0.07 * level, 0.5)
