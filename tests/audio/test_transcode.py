import errno

import av
import numpy as np
import pytest

from undersong.audio.describe import describe
from undersong.audio.families import LEVEL
from undersong.audio.probe import Cover, cover, probe
from undersong.audio.synth import demo, write
from undersong.audio.synth.cover import paint
from undersong.audio.traits import derive
from undersong.audio.transcode import export, transcode
from undersong.domain.sound import WHOLE_FILE
from undersong.domain.tags import Tags


@pytest.mark.parametrize(
    ("channels", "rate", "new_rate"), [(1, 8000, 48_000), (2, 44_100, 44_100), (6, 192_000, 48_000)]
)
def test_the_copy_is_flac_on_the_same_timeline(as_wav, tmp_path, channels, rate, new_rate):
    samples = np.zeros((channels, 3 * rate))
    samples[:, 2 * rate] = 0.5
    transcode(as_wav(samples, rate), copy := tmp_path / "copy.part")
    with av.open(copy) as container:
        stream = container.streams.audio[0]
        assert container.duration == 3 * av.time_base  # Browsers seek by the stated length.
        frames = list(container.decode(stream))
        form = container.format.name, frames[0].layout.name, frames[0].rate
        assert form == ("flac", "mono" if channels == 1 else "stereo", new_rate)
        left = np.hstack([frame.to_ndarray()[0, :: min(channels, 2)] for frame in frames])
        assert left.argmax() == 2 * new_rate
        container.seek(2 * av.time_base)
        assert next(container.decode(stream)).time == pytest.approx(2, abs=0.11)  # One frame


def test_a_file_that_changes_format_is_as_long_as_its_analysis_says(tmp_path, excerpt):
    write(first := tmp_path / "a.mp3", excerpt, 44_100)
    write(second := tmp_path / "b.mp3", excerpt[:1], 22_050)
    first.write_bytes(first.read_bytes() + second.read_bytes())
    transcode(first, copy := tmp_path / "copy.flac")
    analysed, copied = (derive(describe(path).descriptors).duration_s for path in (first, copy))
    assert copied == analysed


def test_a_full_disk_is_an_os_error_and_leaves_no_copy(as_wav, excerpt, tmp_path):
    resource = pytest.importorskip("resource", reason="needs a Unix limit on file sizes")
    path, limits = as_wav(excerpt), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large") as caught:
            transcode(path, copy := tmp_path / "copy.flac")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert caught.value.errno == errno.EFBIG
    assert not copy.exists()


@pytest.mark.parametrize("channels", [[0], [0, 1], [0, 1, 2, None, None, None]])
def test_the_copy_is_as_loud_as_the_original(as_wav, tmp_path, channels):
    noises = np.random.default_rng(0).normal(0, 0.05, (3, 3 * 44_100))
    path = as_wav(np.array([0 * noises[0] if i is None else noises[i] for i in channels]))
    transcode(path, copy := tmp_path / "copy.flac")
    original, copied = (LEVEL.unpack(describe(p).descriptors) for p in (path, copy))
    assert copied["loudness_lufs"] == pytest.approx(original["loudness_lufs"], abs=0.1)
    assert copied["speakers_lu"] == original["speakers_lu"]


def test_a_loud_surround_track_is_limited_and_not_clipped(as_wav, tmp_path):
    tone = 0.9 * np.sin(2 * np.pi * 440 * np.arange(2 * 44_100) / 44_100)
    transcode(as_wav(np.tile(tone, (6, 1))), copy := tmp_path / "copy.flac")
    with av.open(copy) as container:
        left = np.hstack([frame.to_ndarray()[0, ::2] for frame in container.decode(audio=0)])
    assert np.abs(left / 2**15).max() / (left / 2**15).std() == pytest.approx(2**0.5, rel=0.02)


@pytest.mark.parametrize(
    ("suffix", "codec"), [(".mp3", "mp3"), (".m4a", "aac"), (".opus", "opus"), (".flac", "flac")]
)
def test_an_export_has_the_span_the_tags_and_the_cover(tmp_path, excerpt, suffix, codec):
    png = paint(demo.DEMO[0])
    write(path := tmp_path / "image.flac", excerpt, 44_100, cover=png)
    tags = Tags("Écho", "歌手", "Été", "Various", "Bo", "Folk", 1999, 2, 7)
    export(path, copy := tmp_path / f"copy{suffix}", (0.5, 1.5), tags)
    with av.open(copy) as container:
        assert container.streams.audio[0].codec.canonical_name == codec
        length_s = sum(frame.samples / frame.rate for frame in container.decode(audio=0))
    assert length_s == pytest.approx(1, abs=0.03)  # AAC pads its last frame.
    assert probe(copy).tags == tags
    assert cover(copy) == (None if suffix == ".opus" else Cover(png, "image/png"))


@pytest.mark.parametrize("suffix", [".mp3", ".m4a", ".opus"])
def test_a_lossy_file_is_not_encoded_again(tmp_path, excerpt, suffix):
    write(path := tmp_path / f"a{suffix}", excerpt[:, :20_000], 44_100)
    export(path, copy := tmp_path / f"copy{suffix}", WHOLE_FILE, Tags())
    assert copy.read_bytes() == path.read_bytes()


def test_a_broken_cover_is_left_out(tmp_path, excerpt):
    write(path := tmp_path / "a.flac", excerpt[:, :20_000], 44_100)
    (tmp_path / "cover.jpg").write_bytes(b"\xff\xd8\xff but no picture")
    (tmp_path / "watch").mkdir()
    export(path, copy := tmp_path / "watch/copy.mp3", WHOLE_FILE, Tags(title="A"))
    assert (probe(copy).tags.title, cover(copy)) == ("A", None)
