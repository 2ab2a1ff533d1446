from dataclasses import replace

import pytest

from undersong.audio.synth import DEMO, Piece
from undersong.audio.synth.score import compose

PIECES = [replace(piece, seed=seed) for piece in DEMO for seed in range(5)]


def test_choruses_repeat_whole_and_verses_repeat_only_their_chords():
    _, verse, chorus, next_verse, next_chorus, _ = compose(Piece())
    assert (chorus.chords, chorus.melody) == (next_chorus.chords, next_chorus.melody)
    assert verse.chords == next_verse.chords != chorus.chords
    assert verse.melody != next_verse.melody


@pytest.mark.parametrize("seed", range(5))
def test_through_composed_music_repeats_no_run_of_three_chords(seed):
    sections = compose(Piece(bpm=76, form="TTTT", seed=seed))
    roots = [chord.root for section in sections for chord in section.chords]
    runs = list(zip(roots, roots[1:], roots[2:], strict=False))
    assert len(set(runs)) == len(runs) == 14


def test_melodies_are_on_chord_tones_on_the_strong_beats():
    for section in (section for piece in PIECES for section in compose(piece)):
        for note in (note for note in section.melody if note.beat % 2 == 0):
            chord = section.chords[int(note.beat // 4)]
            assert note.pitch % 12 in {chord.pitch(chord.root + i) % 12 for i in (0, 2, 4)}


def test_voices_keep_common_tones_and_otherwise_move_by_step():
    tonic, subdominant = compose(Piece(key="C major", form="I"))[0].chords
    assert subdominant.voicing((55, 60, 64)) == (57, 60, 65)
    assert tonic.voicing((57, 60, 65)) == (55, 60, 64)


@pytest.mark.parametrize(
    "fields", [{"key": "H major"}, {"key": "C"}, {"form": ""}, {"form": "AB"}, {"energy": 2}]
)
def test_a_piece_that_cannot_be_played_is_refused(fields):
    with pytest.raises(ValueError, match=next(iter(fields))):
        Piece(**fields)
