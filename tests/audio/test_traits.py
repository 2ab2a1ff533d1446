import subprocess
import sys
from dataclasses import replace
from math import dist

import numpy as np
import pytest

from undersong.audio.describe import describe
from undersong.audio.families import LENGTH, VERSIONS
from undersong.audio.features import focus_features
from undersong.audio.synth import Piece, render, write
from undersong.audio.traits import derive


def test_there_is_one_descriptor_of_each_family_and_35_focus_features(as_wav, excerpt):
    descriptors = describe(as_wav(excerpt)).descriptors
    assert {d.family: d.version for d in descriptors} == VERSIONS
    assert np.isfinite(focus_features(descriptors)).sum() == 35
    assert len(derive(descriptors).timbre) == 3


@pytest.mark.parametrize(
    ("duration_s", "reason"),
    [(19.9, "shorter than 20 seconds"), (20, None), (3600, None), (3601, "longer than an hour")],
)
def test_length_sets_a_track_aside(duration_s, reason):
    assert derive([LENGTH.pack(duration_s=duration_s)]).set_aside == reason


def test_outdated_families_count_as_average_and_leave_a_track_playable(as_wav, song):
    length, *others = describe(as_wav(song.samples, song.rate)).descriptors
    traits = derive([length, *(replace(other, version=0) for other in others)])
    assert traits == derive([length])
    assert (traits.set_aside, traits.bpm, traits.loudness_lufs) == (None, None, None)
    assert traits.audible == pytest.approx((0, song.samples.shape[1] / song.rate))
    assert not any(traits.timbre + traits.embedding)


def test_playback_level_changes_only_loudness(hear, excerpt):
    loud, quiet = hear(excerpt), hear(excerpt / 10)
    assert loud.loudness_lufs - quiet.loudness_lufs == pytest.approx(20, abs=0.02)
    assert quiet.timbre + quiet.embedding == pytest.approx(loud.timbre + loud.embedding, abs=0.01)


def test_a_copy_is_nearest_then_like_music_then_unlike_music(hear, tmp_path):
    lively = Piece(bpm=130, energy=0.9, form="C")
    pieces = lively, replace(lively, seed=1, bpm=126), Piece(bpm=66, energy=0.1, form="C")
    original, *others = map(render, pieces)
    write(tmp_path / "copy.opus", original.samples, original.rate)
    copy = derive(describe(tmp_path / "copy.opus").descriptors)
    here = hear(original.samples, original.rate).embedding
    like, unlike = (dist(here, hear(other.samples, other.rate).embedding) for other in others)
    assert dist(here, copy.embedding) < like < unlike


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("traits", {"av", "numba", "scipy"}),
        ("probe", {"numba", "scipy"}),
        ("transcode", {"numba", "scipy"}),
    ],
)
def test_light_modules_import_nothing_heavy(module, unwanted):
    script = f"import sys, undersong.audio.{module}; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert unwanted.isdisjoint(imported)
