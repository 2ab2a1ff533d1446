from dataclasses import replace

import numpy as np
import pytest

from undersong.audio.describe import describe
from undersong.audio.families import HARMONY, LEVEL, MELODY, PATTERN, RHYTHM


def test_eight_bits_keep_large_and_small_values():
    pattern = np.geomspace(0.1, 100, 24 * 60).reshape(24, 60)
    stored = PATTERN.pack(pattern=pattern, histogram=np.zeros(60))
    record = PATTERN.unpack([stored])
    assert len(stored.data) < pattern.size + 100
    assert record["pattern"] == pytest.approx(pattern, abs=0.4)
    assert record["pattern"] == pytest.approx(pattern, rel=0.13)  # Half a step at code 8
    assert not record["histogram"].any()


def test_a_compact_field_that_is_left_out_is_unknown():
    record = PATTERN.unpack([PATTERN.pack(histogram=np.ones(60))])
    assert np.isnan(record["pattern"]).all()
    assert (record["histogram"] == 1).all()


@pytest.mark.parametrize(("family", "field"), [(LEVEL, "peak"), (MELODY, "bihistogram")])
def test_what_is_missing_outdated_or_damaged_is_unknown(family, field):
    stored = family.pack(**{field: 1})
    for descriptors in ([], [replace(stored, version=0)], [replace(stored, data=stored.data[:-3])]):
        assert np.isnan(family.unpack(descriptors)[field]).all()


def test_a_songs_descriptors_leave_room_in_8_kb(as_wav, song):
    descriptors = describe(as_wav(song.samples, song.rate)).descriptors
    assert sum(len(descriptor.data) for descriptor in descriptors) < 5000


def test_the_playback_level_changes_only_the_level(as_wav, song):
    samples = song.samples[:, 15 * song.rate : 35 * song.rate]
    loud, quiet = (describe(as_wav(gain * samples, song.rate)).descriptors for gain in (1, 1 / 16))
    for family in (RHYTHM, PATTERN, MELODY, HARMONY):
        for field in family.layout.names:
            expected = pytest.approx(family.unpack(loud)[field], rel=0.02, abs=1e-3)
            assert family.unpack(quiet)[field] == expected
