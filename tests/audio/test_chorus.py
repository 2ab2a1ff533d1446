import numpy as np
import pytest

from undersong.audio.synth import Piece, render

# Edges are found without knowing the bars, and may be one out.
EDGE_S = 2


def test_both_choruses_of_a_song_are_found(hear, song):
    found = hear(song.samples, song.rate).choruses
    assert np.array(found) == pytest.approx(np.array(song.choruses), abs=EDGE_S)


def test_a_chorus_sung_twice_running_is_two(hear):
    piece = render(Piece(bpm=150, key="E minor", form="VCVBCC", seed=3))
    found = hear(piece.samples, piece.rate).choruses
    assert np.array(found) == pytest.approx(np.array(piece.choruses), abs=EDGE_S)
    assert np.all(np.diff(np.ravel(found)) >= 0)


def test_through_composed_music_has_none(hear):
    piece = render(Piece(bpm=128, form="TTTT"))
    assert hear(piece.samples, piece.rate).choruses == ()


@pytest.mark.parametrize("loop_s", [4, 11.3, 21])
def test_one_loop_throughout_has_none(hear, song, loop_s):
    loop = song.samples[:1, 15 * song.rate : round((15 + loop_s) * song.rate)]
    assert hear(np.tile(loop, int(90 // loop_s)), song.rate).choruses == ()


def test_a_slowly_beating_drone_has_none(hear):
    phases = 2 * np.pi * np.outer([110, 110.3, 220, 220.7, 331], np.arange(60 * 8000) / 8000)
    assert hear(np.sin(phases).mean(axis=0, keepdims=True), 8000).choruses == ()
