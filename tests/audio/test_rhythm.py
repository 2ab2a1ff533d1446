import numpy as np
import pytest

from undersong.audio.describe import describe
from undersong.audio.families import RHYTHM
from undersong.audio.synth import Piece, render


def clicks(bpm, seconds, rate=44_100):
    since_beat = np.arange(seconds * rate) / rate % (60 / bpm)
    return (
        0.3 * np.random.default_rng(0).normal(size=(1, len(since_beat))) * np.exp(-40 * since_beat)
    )


@pytest.mark.parametrize(("bpm", "rate"), [(72, 44_100), (97.5, 48_000), (143, 22_050)])
def test_a_metronome_gives_its_tempo(hear, bpm, rate):
    # Tempi are tried in steps of 0.2%.
    assert hear(clicks(bpm, 14, rate), rate).bpm == pytest.approx(bpm, rel=0.005)


def test_a_song_gives_its_tempo_overall_and_in_the_chorus(as_wav, song):
    rhythm = RHYTHM.unpack(describe(as_wav(song.samples, song.rate)).descriptors)
    assert (rhythm["bpm"], rhythm["chorus_bpm"]) == pytest.approx((122, 122), rel=0.005)


def test_the_tempo_in_the_chorus_is_not_the_verses(as_wav, monkeypatch):
    monkeypatch.setattr("undersong.audio.meters.structure.find_choruses", lambda *_: [(30, 42)])
    path = as_wav(np.hstack([clicks(100, 30), clicks(130, 12)]))
    rhythm = RHYTHM.unpack(describe(path).descriptors)
    assert (rhythm["bpm"], rhythm["chorus_bpm"]) == pytest.approx((100, 130), rel=0.005)


@pytest.mark.parametrize("bpm", [84, 104, 150])
def test_a_piece_is_not_heard_at_half_or_double_its_tempo(hear, bpm):
    piece = render(Piece(bpm=bpm, energy=0.7, form="VC"))
    assert hear(piece.samples, piece.rate).bpm == pytest.approx(bpm, rel=0.005)


def test_a_held_chord_has_no_tempo(hear):
    phases = 2 * np.pi * np.outer([110, 164.8, 277.2], np.arange(20 * 44_100) / 44_100)
    assert hear(np.sin(phases).mean(axis=0, keepdims=True)).bpm is None
