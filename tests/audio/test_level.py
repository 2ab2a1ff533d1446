"""Signals and expected readings after EBU Tech 3341 and 3342, which allow 0.1 LU and 1 LU."""

import numpy as np
import pytest

from undersong.audio.describe import describe
from undersong.audio.families import LEVEL


def sine(dbfs, seconds, *, hz=1000, rate=44_100, channels=2):
    wave = 10 ** (dbfs / 20) * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)
    return np.tile(wave, (channels, 1))


@pytest.mark.parametrize("rate", [8000, 22_050, 44_100, 48_000, 96_000])
def test_a_stereo_sine_at_1_khz_reads_its_own_level(hear, rate):
    traits = hear(sine(-23, 5, rate=rate), rate)
    assert traits.loudness_lufs == pytest.approx(-23, abs=0.1)
    assert traits.duration_s == pytest.approx(5, abs=0.001)


@pytest.mark.parametrize("rate", [44_100, 48_000])
@pytest.mark.parametrize("hz", [23, 47, 103, 2003, 10_007])
def test_weighting_follows_the_response_of_the_standards_filters(hear, rate, hz):
    z = np.exp(2j * np.pi * hz / 48_000)
    shelf = np.polyval([1.53512486, -2.69169619, 1.19839281], z)
    shelf /= np.polyval([1, -1.69065929, 0.73248077], z)
    high_pass = (z - 1) ** 2 / np.polyval([1, -1.99004745, 0.99007225], z)
    expected = -20.691 + 20 * np.log10(abs(shelf * high_pass))
    assert hear(sine(-20, 6, hz=hz, rate=rate), rate).loudness_lufs == pytest.approx(
        expected, abs=0.1
    )


def test_quiet_passages_are_gated_out(hear):
    parts = [sine(-72, 3), sine(-36, 3), sine(-23, 30), sine(-36, 3), sine(-72, 3)]
    assert hear(np.hstack(parts)).loudness_lufs == pytest.approx(-23, abs=0.1)


def test_surround_channels_count_more_and_the_subwoofer_not_at_all(hear):
    levels = (-28, -28, -24, -6, -30, -30)
    samples = np.vstack([sine(level, 5, channels=1) for level in levels])
    assert hear(samples).loudness_lufs == pytest.approx(-23, abs=0.1)


def test_mono_plays_as_loud_as_the_same_signal_in_both_channels(as_wav):
    mono, stereo = (
        LEVEL.unpack(describe(as_wav(sine(-23, 2, channels=n))).descriptors) for n in (1, 2)
    )
    assert (mono["loudness_lufs"], stereo["speakers_lu"]) == pytest.approx((-26, 0), abs=0.1)
    assert mono["loudness_lufs"] + mono["speakers_lu"] == pytest.approx(-23, abs=0.1)


def test_range_is_the_gap_between_loud_and_quiet_passages(as_wav):
    descriptors = describe(as_wav(np.hstack([sine(-20, 10), sine(-30, 10)]))).descriptors
    assert LEVEL.unpack(descriptors)["range_lu"] == pytest.approx(10, abs=1)


def test_the_audible_span_leaves_out_silence_at_the_ends_only(hear):
    traits = hear(np.hstack([sine(-90, 2), sine(-6, 3), sine(-90, 1), sine(-30, 3), sine(-90, 4)]))
    assert traits.audible == pytest.approx((2, 9), abs=0.11)  # One step of the meter
    assert traits.peak == pytest.approx(0.501, abs=0.001)


@pytest.mark.parametrize("offset", [0, 0.5])
def test_silence_is_set_aside_even_with_a_constant_offset(hear, offset):
    traits = hear(np.full((1, 21 * 44_100), offset))
    assert (traits.set_aside, traits.loudness_lufs, traits.bpm) == ("silent", None, None)


def test_hiss_and_a_stray_click_at_the_ends_are_not_audible(hear):
    samples = np.hstack([sine(-200, 5), sine(-18, 4), sine(-200, 5)])
    samples += np.random.default_rng(0).normal(0, 10 ** (-58 / 20), samples.shape)
    samples[:, [2 * 44_100, 12 * 44_100]] = 0.3
    assert hear(samples).audible == pytest.approx((5, 9), abs=0.11)


def fade(from_dbfs, to_dbfs, seconds):
    return sine(0, seconds) * 10 ** (np.linspace(from_dbfs, to_dbfs, seconds * 44_100) / 20)


@pytest.mark.parametrize(
    ("parts", "surge_lu"),
    [
        pytest.param(lambda: [sine(-30, 6), sine(-15, 2), sine(-30, 6)], 15, id="a sudden blast"),
        pytest.param(lambda: [fade(-30, -15, 15)], 0.4, id="a crescendo of 1 dB a second"),
        pytest.param(lambda: [sine(-90, 5), sine(-15, 6)], 0, id="the start"),
        pytest.param(lambda: [sine(-15, 0.5), sine(-90, 1)] * 6, 0, id="a slow beat"),
        pytest.param(lambda: [sine(-15, 6), sine(-30, 6)], 0, id="a fall"),
    ],
)
def test_only_a_sudden_new_height_is_a_surge(as_wav, parts, surge_lu):
    level = LEVEL.unpack(describe(as_wav(np.hstack(parts()))).descriptors)
    assert level["surge_lu"] == pytest.approx(surge_lu, abs=0.2)
