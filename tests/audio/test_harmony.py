import numpy as np
import pytest

from undersong.audio.describe import describe
from undersong.audio.families import HARMONY
from undersong.audio.listening.tonality import commonest_chord
from undersong.audio.synth import Piece, render

MAJOR, MINOR = (0, 4, 7), (0, 3, 7)


def chords(*roots_and_shapes, cents=0, rate=44_100):
    """Two seconds of each triad, with its root, a MIDI note, doubled an octave below."""
    time = np.arange(2 * rate) / rate
    parts = []
    for root, shape in roots_and_shapes:
        hz = 440 * 2 ** ((root + np.array([-12, *shape]) - 69 + cents / 100) / 12)
        parts += [sum(np.sin(2 * np.pi * np.outer(n * hz, time)).sum(0) / n**2 for n in (1, 2, 3))]
    return 0.1 * np.hstack(parts)[None]


@pytest.mark.parametrize(("cents", "rate"), [(0, 44_100), (40, 48_000), (-35, 22_050)])
def test_a_cadence_gives_its_key_and_chord_however_it_is_tuned(as_wav, cents, rate):
    cadence = (54, MINOR), (59, MINOR), (54, MINOR), (61, MAJOR), (54, MINOR)
    path = as_wav(chords(*cadence, cents=cents, rate=rate), rate)
    harmony = HARMONY.unpack(describe(path).descriptors)
    assert harmony[["key", "key_minor", "chord", "chord_minor"]].tolist() == (6, 1, 6, 1)
    assert harmony["tuning_cents"] == pytest.approx(cents, abs=3)
    assert harmony["major_margin"] < 0
    assert harmony["key_strength"] > 0.5


@pytest.mark.parametrize("key", ["Eb major", "A major", "C minor"])
def test_a_piece_gives_its_key(hear, key):
    piece = render(Piece(key=key, bpm=140, form="VC"))
    assert hear(piece.samples, piece.rate).key == key


def test_equally_common_chords_go_by_the_circle_of_fifths():
    d_major, e_minor = (np.isin(np.arange(12), notes) for notes in [(2, 6, 9), (4, 7, 11)])
    assert commonest_chord(np.float32([d_major, e_minor])) == 12 + 4


def test_a_held_chord_is_a_chord_but_no_key(as_wav):
    harmony = HARMONY.unpack(describe(as_wav(chords(*[(62, MAJOR)] * 4))).descriptors)
    assert (harmony["chord"], harmony["chord_minor"]) == (2, 0)
    assert np.isnan(harmony["key"])


@pytest.mark.parametrize("slope", [0, 0.5, 1], ids=["white", "pink", "brown"])
@pytest.mark.parametrize("seconds", [14, 60])
def test_noise_has_no_key_and_no_tempo(hear, slope, seconds):
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=seconds * 44_100))
    noise = np.fft.irfft(spectrum / np.maximum(np.arange(len(spectrum)), 20 * seconds) ** slope)
    traits = hear(0.1 * noise[None] / noise.std())
    assert (traits.key, traits.bpm) == (None, None)
