from dataclasses import replace
from itertools import combinations, pairwise
from math import inf

import numpy as np
import pytest

from undersong.audio.describe import describe, describe_spans
from undersong.audio.fingerprint import FINGERPRINT, Keys, keys, likeness, same_recording
from undersong.audio.synth import Piece, render, write

VERSES = Piece(bpm=137, energy=0.8, form="VV")
"""Two verses of 14 s, with the same chords and drums and different melodies."""
RATE = 44_100


@pytest.fixture(scope="module")
def fingerprint(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")

    def measure(samples, suffix=".wav", rate=RATE):
        write(folder / f"track{suffix}", samples, rate)
        descriptors = describe(folder / f"track{suffix}").descriptors
        return [d for d in descriptors if d.family == FINGERPRINT.name]

    return measure


@pytest.fixture(scope="module")
def verses():
    return render(VERSES).samples


@pytest.fixture(scope="module")
def clip(verses):
    return verses[:, : 14 * RATE]


@pytest.fixture(scope="module")
def original(fingerprint, clip):
    return fingerprint(clip)


def finds(a, b):
    return bool(set(keys(a).sought) & set(keys(b).stored)) and same_recording(a, b)


def filtered(samples, gain_at, rate=RATE):
    """The samples at another rate, through an equaliser given as a function of hertz."""
    count = samples.shape[1]
    spectrum = np.fft.rfft(samples) * gain_at(np.fft.rfftfreq(count, 1 / RATE))
    return np.fft.irfft(spectrum, count * rate // RATE) * rate / RATE


def padded(samples, before_s, after_s):
    return np.pad(samples, ((0, 0), (round(before_s * RATE), round(after_s * RATE))))


@pytest.mark.parametrize("suffix", [".flac", ".mp3", ".m4a", ".ogg", ".opus"])
def test_a_copy_in_another_format_is_found(fingerprint, clip, original, suffix):
    copy = fingerprint(padded(clip, 0.11, 0), suffix)
    assert finds(original, copy)
    assert finds(copy, original)


@pytest.mark.parametrize("rate", [8000, 48_000])
def test_a_quiet_mono_copy_at_another_rate_is_found(fingerprint, clip, original, rate):
    copy = filtered(clip.mean(axis=0, keepdims=True), lambda _: 0.1, rate)
    assert finds(original, fingerprint(copy, rate=rate))


def test_a_remaster_with_hiss_at_both_ends_is_found(fingerprint, clip, original):
    brighter = filtered(clip, lambda hz: 1 + hz / (hz + 1500))
    remaster = padded(np.tanh(brighter / np.abs(brighter).max()), 3.3, 4.1)
    hiss = np.random.default_rng(0).normal(0, 1e-3, remaster.shape)
    assert finds(original, fingerprint(remaster + hiss))


def test_a_track_of_an_album_image_is_found(as_wav, song, clip, original):
    other = song.samples[:, 20 * RATE : 25 * RATE]
    image = as_wav(np.hstack([other, padded(clip, 0, 2), other]))
    _, track, _ = describe_spans(image, list(pairwise([0, 5, 21, inf])))
    assert finds(original, track.descriptors)


def test_another_melody_over_the_same_backing_is_another_recording(fingerprint, verses, original):
    start = round(VERSES.seconds(32) * RATE)
    assert not same_recording(original, fingerprint(verses[:, start : start + 14 * RATE]))


@pytest.mark.parametrize("change", [{"ensemble": "strings"}, {"bpm": 144}, {"seed": 1}])
def test_another_performance_is_another_recording(fingerprint, original, change):
    cover = render(replace(VERSES, form="V", **change)).samples[:, : 14 * RATE]
    assert not same_recording(original, fingerprint(cover))


def test_an_edit_and_a_later_clip_are_other_recordings(fingerprint, verses):
    whole = fingerprint(verses[:, : 25 * RATE])
    assert not same_recording(whole, fingerprint(verses[:, : 22 * RATE]))
    assert not same_recording(whole, fingerprint(verses[:, 2 * RATE : 27 * RATE]))


def test_a_long_loop_matches_its_copy_and_no_other_loop(fingerprint, verses):
    bars = round(VERSES.seconds(8) * RATE)
    one, other = (np.tile(verses[:1, at * bars : (at + 1) * bars], 15) for at in (0, 4))
    assert finds(fingerprint(one), fingerprint(padded(one, 0.53, 1), ".mp3"))
    assert not same_recording(fingerprint(one), fingerprint(other))


def test_beeps_of_nearly_one_pitch_are_different_recordings(fingerprint):
    time = np.arange(8 * 8000)[None] / 8000
    beeps = [np.sin(2 * np.pi * hz * time) * np.exp(-4 * (time % 0.5)) for hz in (900, 907, 914)]
    prints = [fingerprint(beep / 2, rate=8000) for beep in beeps]
    assert not any(same_recording(a, b) for a, b in combinations(prints, 2))


@pytest.mark.parametrize(("hz", "seconds"), [(0, 10), (50, 10), (440, 10), (1000.2, 10), (0, 0.01)])
def test_silence_and_steady_tones_match_nothing(fingerprint, hz, seconds):
    steady = fingerprint(np.sin(2 * np.pi * hz * np.arange(seconds * RATE)[None] / RATE) / 2)
    assert keys(steady) == Keys()
    assert not same_recording(steady, steady)


def test_a_missing_or_damaged_fingerprint_matches_nothing(original):
    for unknown in ([], [replace(original[0], data=original[0].data[:-1])]):
        assert keys(unknown) == Keys()
        assert not same_recording(unknown, original)


def test_the_order_of_two_tracks_does_not_matter(fingerprint, clip, original):
    later = fingerprint(padded(clip[:, RATE // 2 :], 0.07, 0))
    forth, back = likeness(original, later), likeness(later, original)
    assert forth.correlation == pytest.approx(back.correlation)
    assert forth.difference_db == back.difference_db > 0


def test_the_fingerprint_and_its_keys_are_small(original):
    found = keys(original)
    assert len(original[0].data) <= 600
    assert len(set(found.stored)) == 12
    assert set(found.stored) < set(found.sought)
    assert len(found.sought) <= 300
    assert all(type(key) is int and 0 <= key < 2**52 for key in found.sought)
