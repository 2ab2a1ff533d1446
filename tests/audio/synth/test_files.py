import av
import numpy as np
import pytest

from undersong.audio.synth import DEMO, Piece, write, write_piece
from undersong.audio.synth.cover import paint
from undersong.domain.tags import Tags

SUFFIXES = [".flac", ".mp3", ".ogg", ".opus", ".m4a", ".wav", ".aiff", ".wv", ".wma"]
TAGS = Tags("Étude", "Artist", "Album", "Various", "Composer", "Folk", 1999, 2, 3)
COVER = paint(Piece())


def sine(channels, rate):
    return np.tile(0.25 * np.sin(2 * np.pi * 440 * np.arange(rate // 2) / rate), (channels, 1))


def read(path):
    """The file's (channels, n) samples, rate, tags and covers."""
    with av.open(path) as container:
        stream = container.streams.audio[0]
        planar, frames, covers = av.AudioResampler("fltp"), [], []
        for packet in container.demux():
            if packet.stream.type == "audio":
                frames += [f.to_ndarray() for raw in packet.decode() for f in planar.resample(raw)]
            elif packet.size:
                covers.append(bytes(packet))
        return np.hstack(frames), stream.rate, container.metadata | stream.metadata, covers


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(("channels", "rate"), [(1, 8000), (2, 44100), (6, 96000)])
def test_a_tone_keeps_its_pitch_and_length(tmp_path, suffix, channels, rate):
    write(path := tmp_path / f"tone{suffix}", sine(channels, rate), rate)
    samples, stored_rate, _, _ = read(path)
    seconds = samples.shape[1] / stored_rate
    # Lossy codecs work in whole frames, the longest of which lasts 0.13 s.
    assert seconds == pytest.approx(0.5, abs=0.13)
    assert np.abs(np.fft.rfft(samples[0])).argmax() / seconds == pytest.approx(440, abs=2)
    only_stereo = suffix == ".ogg" or (channels == 6 and suffix in (".mp3", ".wma"))
    assert len(samples) == (2 if only_stereo else channels)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_tags_and_cover_are_written_where_the_format_holds_them(tmp_path, suffix):
    write(path := tmp_path / f"tone{suffix}", sine(2, 44100), 44100, tags=TAGS, cover=COVER)
    _, _, tags, covers = read(path)
    expected = {"title": "Étude", "artist": "Artist", "album": "Album", "genre": "Folk"}
    expected |= {"date": "1999", "track": "3"}
    if suffix != ".wav":
        expected |= {"album_artist": "Various", "composer": "Composer", "disc": "2"}
    assert expected.items() <= tags.items()
    assert covers == ([COVER] if suffix in (".flac", ".mp3", ".m4a") else [])


def test_a_written_piece_holds_its_rendering_title_and_cover(tmp_path):
    piece = Piece("Sketch", form="O")
    rendering = write_piece(piece, path := tmp_path / "album" / "sketch.flac")
    samples, _, tags, covers = read(path)
    assert np.abs(samples - rendering.samples).max() <= 2**-15  # One step of 16 bits.
    assert (tags["title"], covers) == ("Sketch", [paint(piece)])


def test_each_demo_piece_has_a_cover_of_its_own():
    assert len({paint(piece) for piece in DEMO}) == 12
