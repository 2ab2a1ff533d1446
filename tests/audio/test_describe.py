"""Odd and damaged files, and files that cannot be read."""

import errno
import io
import os
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from undersong.audio.describe import describe
from undersong.audio.families import HARMONY, LEVEL, MELODY, PATTERN, RHYTHM
from undersong.audio.probe import cover, identify, probe
from undersong.audio.synth import write
from undersong.audio.traits import derive
from undersong.audio.transcode import transcode
from undersong.domain.errors import BadAudioError, ReadError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SUFFIXES = [".mp3", ".flac", ".ogg", ".opus", ".m4a", ".wav", ".aiff", ".wv", ".wma"]


def traits_of(path):
    return derive(describe(path).descriptors)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_is_heard_alike_and_has_one_id(tmp_path, hear, excerpt, suffix):
    write(path := tmp_path / f"a{suffix}", excerpt, 44_100)
    description = describe(path)
    traits = derive(description.descriptors)
    assert [description.id] == identify(path)
    assert traits.duration_s == pytest.approx(5, abs=0.05)  # Encoders pad to a whole frame.
    assert traits.loudness_lufs == pytest.approx(hear(excerpt).loudness_lufs, abs=0.5)


@pytest.mark.parametrize("name", ["Live: Encore.mp3", "-100%d.MP3", "wrong.m4a"])
def test_a_name_has_no_effect(tmp_path, excerpt, name):
    write(path := tmp_path / "a.mp3", excerpt, 44_100)
    assert describe(path) == describe(path.rename(tmp_path / name))


@pytest.mark.parametrize("suffix", [".mp3", ".flac", ".wav"])
def test_a_truncated_file_keeps_its_audio_so_far(tmp_path, excerpt, suffix):
    write(path := tmp_path / f"a{suffix}", excerpt, 44_100)
    os.truncate(path, path.stat().st_size // 2)
    assert traits_of(path).duration_s == pytest.approx(2.5, abs=0.3)  # FLAC's bit rate varies.


@pytest.mark.parametrize("suffix", [".mp3", ".flac", ".m4a"])
def test_damage_in_the_middle_costs_only_that_part(tmp_path, excerpt, suffix):
    write(path := tmp_path / f"a{suffix}", excerpt, 44_100)
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(bytes(2000))
    assert 4.5 < traits_of(path).duration_s < 5.05


def test_rate_and_channels_can_change_inside_a_file(tmp_path, excerpt):
    write(first := tmp_path / "a.mp3", excerpt, 44_100)
    write(second := tmp_path / "b.mp3", excerpt[:1], 22_050)
    first.write_bytes(first.read_bytes() + second.read_bytes())
    assert traits_of(first).duration_s == pytest.approx(15, abs=0.2)


def test_opposite_phase_does_not_cancel(hear, excerpt):
    left = excerpt[0]
    assert hear(np.stack([left, -left])) == hear(np.stack([left, left]))


def test_a_constant_offset_barely_changes_the_timbre(hear, excerpt):
    assert hear(excerpt + 0.2).timbre == pytest.approx(hear(excerpt).timbre, abs=0.2)


def test_samples_that_are_not_numbers_count_as_zero(hear, excerpt):
    damaged, mended = excerpt.copy(), excerpt.copy()
    damaged[0, 1000:1004], mended[0, 1000:1004] = (np.nan, np.inf, -np.inf, 1e30), 0
    assert hear(damaged) == hear(mended)


@pytest.mark.parametrize(
    ("channels", "rate", "length"),
    [
        (1, 8000, 40_000),
        (6, 192_000, 200_000),
        (8, 48_000, 50_000),
        (2, 44_100, 1),
        (2, 44_100, 9000),
    ],
)
def test_unusual_shapes_give_finite_traits(hear, excerpt, channels, rate, length):
    traits = hear(np.tile(excerpt[0, :length], (channels, 1)), rate)
    assert traits.duration_s == pytest.approx(length / rate, abs=0.001)
    assert np.isfinite([traits.peak, *traits.audible, *traits.timbre, *traits.embedding]).all()


@pytest.mark.parametrize(
    ("spoil", "rate"),
    [
        pytest.param(np.sign, 44_100, id="clipped"),
        pytest.param(lambda x: x + 0.5, 44_100, id="offset"),
        pytest.param(lambda x: np.where(x > 0.1, np.nan, x), 44_100, id="NaN"),
        pytest.param(lambda x: x * 2**15, 44_100, id="scaled as integers"),
        pytest.param(lambda x: x[:1], 8000, id="8 kHz mono"),
        pytest.param(lambda x: np.tile(x, (3, 4)), 192_000, id="192 kHz surround"),
    ],
)
def test_spoilt_music_is_still_measured(as_wav, excerpt, spoil, rate):
    descriptors = describe(as_wav(spoil(np.tile(excerpt, 2)), rate)).descriptors
    for family in (LEVEL, RHYTHM, PATTERN, MELODY):
        assert np.isfinite(np.frombuffer(family.unpack(descriptors).tobytes(), np.float32)).all()
    assert np.isfinite(HARMONY.unpack(descriptors)["profile"]).all()


def test_memory_does_not_follow_the_samples(as_wav, song):
    path = as_wav(np.tile(song.samples, 2), song.rate)
    describe(path)  # Compiling is not what is measured.
    tracemalloc.start()
    describe(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < path.stat().st_size / 4


@pytest.mark.parametrize("read", [describe, identify, probe, cover])
@pytest.mark.parametrize(
    "content", [b"", b"This download has expired.\n" * 40, b"ffconcat version 1.0\nfile a.wav\n"]
)
def test_what_is_not_audio_is_bad(tmp_path, excerpt, read, content):
    write(tmp_path / "a.wav", excerpt[:, :1000], 44_100)
    (path := tmp_path / "b.mp3").write_bytes(content)
    with pytest.raises(BadAudioError):
        read(path)


def test_a_header_without_audio_is_bad(tmp_path, excerpt):
    write(path := tmp_path / "a.wav", excerpt, 44_100)
    os.truncate(path, path.read_bytes().index(b"data") + 8)
    with pytest.raises(BadAudioError, match="no audio"):
        describe(path)


@pytest.mark.parametrize("read", [describe, identify, probe, cover])
def test_a_missing_file_is_a_read_error(tmp_path, read):
    with pytest.raises(ReadError, match="no longer there"):
        read(tmp_path / "gone.mp3")


@pytest.mark.parametrize("suffix", [".mp3", ".flac", ".ogg", ".m4a"])
@pytest.mark.parametrize("share", [0, 0.6])
def test_a_failing_disk_gives_no_partial_result(tmp_path, excerpt, monkeypatch, suffix, share):
    write(path := tmp_path / f"a{suffix}", excerpt, 44_100)
    bad_byte = int(path.stat().st_size * share)

    class Failing(io.FileIO):
        def read(self, count):
            if self.tell() <= bad_byte < self.tell() + count:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(count)

    monkeypatch.setattr(Path, "open", lambda path, mode, **_: Failing(path, mode))
    for read in (describe, identify, lambda path: transcode(path, tmp_path / "copy.flac")):
        with pytest.raises(ReadError, match="input/output error"):
            read(path)
    assert list(tmp_path.iterdir()) == [path]
