"""Rhythm Patterns, and the loudness in sones that they are made from."""

import numpy as np
import pytest

from undersong.audio.describe import describe
from undersong.audio.families import PATTERN
from undersong.audio.meters.pattern import MODULATIONS_HZ
from undersong.audio.signals.sones import N_BARKS, phons, sones


def tremolo(hz, modulation_hz, rate=44_100):
    time = np.arange(13 * rate)[None] / rate
    return (
        0.2 * np.sin(2 * np.pi * hz * time) * (1 + 0.5 * np.sin(2 * np.pi * modulation_hz * time))
    )


@pytest.mark.parametrize("rate", [44_100, 48_000])
@pytest.mark.parametrize(
    ("hz", "band", "column"), [(1000, 8, 11), (3400, 16, 40), (14_000, 23, 23)]
)
def test_a_tremolo_shows_in_its_band_at_its_rate(as_wav, rate, hz, band, column):
    path = as_wav(tremolo(hz, MODULATIONS_HZ[column], rate), rate)
    record = PATTERN.unpack(describe(path).descriptors)
    assert np.unravel_index(record["pattern"].argmax(), (24, 60)) == (band, column)
    assert record["histogram"].argmax() == column


def test_only_the_pattern_is_weighted_towards_4_hz(as_wav):
    slow, fluttering = (
        PATTERN.unpack(describe(as_wav(tremolo(1000, MODULATIONS_HZ[i]))).descriptors)
        for i in (5, 23)  # 1 Hz and 4 Hz
    )
    assert slow["histogram"].max() == pytest.approx(fluttering["histogram"].max(), rel=0.03)
    assert slow["pattern"].max() / fluttering["pattern"].max() == pytest.approx(2 / 4.25, rel=0.03)


def test_all_of_a_track_counts_when_segments_are_dropped(as_wav, monkeypatch):
    monkeypatch.setattr("undersong.audio.meters.pattern._MOST_KEPT", 6)
    opening, rest = (tremolo(1000, MODULATIONS_HZ[column]) for column in (5, 23))
    descriptors = describe(as_wav(np.hstack([opening] * 2 + [rest] * 5))).descriptors
    assert PATTERN.unpack(descriptors)["histogram"].argmax() == 23


def test_silence_has_no_pattern(as_wav):
    record = PATTERN.unpack(describe(as_wav(np.zeros((1, 7 * 44_100)))).descriptors)
    assert np.isnan(record["pattern"]).all()


def test_phons_are_decibels_at_1_khz_and_fewer_in_the_bass():
    levels = phons(np.tile(np.float32([1e4, 1e6, 1e8]), (N_BARKS, 1)))
    assert levels[8] == pytest.approx([40, 60, 80], abs=1.5)  # 1 kHz is between rows of the table.
    assert levels[0, 2] == pytest.approx(44, abs=2)  # ISO 226: 40 phon at 50 Hz takes 77.8 dB.


def test_ten_decibels_double_the_loudness():
    power = np.zeros((N_BARKS, 2), np.float32)
    power[8] = 1e6, 1e7
    soft, loud = sones(power)[8]
    assert (soft, loud / soft) == pytest.approx((4, 2), rel=0.1)
