"""The shared spectra, and the timbre and harmony that are read from them."""

import numpy as np
import pytest

from undersong.audio.describe import describe
from undersong.audio.families import HARMONY, TIMBRE
from undersong.audio.signals.filters import Halver


def tones(*hz, rate=44_100):
    phases = 2 * np.pi * np.outer(hz, np.arange(6 * rate) / rate)
    return np.sin(phases).mean(axis=0, keepdims=True).astype(np.float32)


@pytest.mark.parametrize(("hz", "gain"), [(1000, 1), (8000, 1), (14_500, 0), (20_000, 0)])
def test_halving_keeps_the_lower_band_and_lets_nothing_fold_into_it(hz, gain):
    lower = np.empty(3 * 44_100, np.float32)
    _, upper = Halver(441)(tones(hz), np.ones(1, np.float32), lower)
    amplitudes = np.sqrt([2 * lower.var(), 2 * upper.mean()])
    assert amplitudes == pytest.approx([gain, 1 - gain], abs=0.01)


@pytest.mark.parametrize("rate", [44_100, 48_000])
def test_a_tone_has_its_own_centroid_roll_off_and_zero_crossings(as_wav, rate):
    timbre = TIMBRE.unpack(describe(as_wav(tones(2000, rate=rate), rate)).descriptors)
    centroid, roll_off, flux, crossings = timbre["means"][13:]
    assert centroid == pytest.approx(2000, rel=0.02)
    assert roll_off == pytest.approx(2000, abs=170)  # The width of a mel band there
    assert crossings == pytest.approx(4000, rel=0.01)
    assert flux < 0.03


def test_variance_is_of_whole_seconds(as_wav):
    timbre = TIMBRE.unpack(describe(as_wav(np.hstack([tones(1000), tones(3000)]))).descriptors)
    assert np.sqrt(timbre["variances"][13]) == pytest.approx(1000, rel=0.03)


@pytest.mark.parametrize("rate", [44_100, 48_000])
def test_a_triad_fills_its_three_pitch_classes(as_wav, rate):
    d_major = tones(146.83, 369.99, 880, rate=rate)
    harmony = HARMONY.unpack(describe(as_wav(d_major, rate)).descriptors)
    assert set(np.flatnonzero(harmony["profile"] > 0.05)) == {2, 6, 9}
    assert harmony["change"] < 0.02
