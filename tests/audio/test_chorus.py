import numpy as np
import pytest

from undersong.audio.describe import describe
from undersong.audio.synth import Piece, render, write
from undersong.audio.traits import derive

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


def cut(song, start_s, end_s):
    return song.samples[:1, round(start_s * song.rate) : round(end_s * song.rate)]


def test_a_last_chorus_in_another_key_is_found(hear, song):
    first, second = song.choruses
    # A tone higher, for which every 100 ms is played faster and runs on into the next.
    last, grain = cut(song, *second)[0], song.rate // 10
    steps = np.arange(len(last))
    raised = np.interp(steps - steps % grain + steps % grain * 2 ** (2 / 12), steps, last)
    found = hear(np.hstack([cut(song, 0, second[1]), cut(song, 0, 6), raised[None]])).choruses
    third = second[1] + 6, second[1] + 6 + len(last) / song.rate
    assert np.array(found) == pytest.approx(np.array([first, second, third]), abs=EDGE_S)


def test_a_first_chorus_of_two_like_halves_ends_after_both(hear):
    piece = render(Piece(bpm=150, form="IVCCVVCCO"))
    found = hear(piece.samples, piece.rate).choruses
    assert found[0][1] == pytest.approx(piece.choruses[1][1], abs=EDGE_S)


def test_a_finale_is_not_a_chorus(hear):
    piece = render(Piece(bpm=170, form="TTTTCTC"))
    assert hear(piece.samples, piece.rate).choruses == ()


def test_a_lossy_copy_has_the_same_choruses(tmp_path, hear, song):
    write(tmp_path / "copy.opus", song.samples, song.rate)
    copy = derive(describe(tmp_path / "copy.opus").descriptors)
    # One step of the search
    assert np.array(copy.choruses) == pytest.approx(np.array(hear(song.samples).choruses), abs=0.41)
