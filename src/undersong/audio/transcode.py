"""Copies of a track: one that any browser can play and seek in, or one for a device."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import Any, cast

import av
from av.container import InputContainer
from av.filter import Graph

from undersong.audio.probe import Cover, cover
from undersong.audio.reading.container import audio_packets, open_container
from undersong.audio.reading.decode import convert, decode, standard_rate
from undersong.audio.reading.spans import split
from undersong.audio.tagging import tag
from undersong.domain.errors import BadAudioError
from undersong.domain.remote import AudioFile
from undersong.domain.sound import WHOLE_FILE, Span
from undersong.domain.tags import Tags
from undersong.names import one_line

FRAMES_A_SECOND = 20
"""In a copy for browsers, which is cut between them. Each lasts whole microseconds, as a browser's
time does, and fits FLAC's subset."""

# A lossy decoder needs some packets before its output is right.
_RUN_UP_S = 2.0
# Watches and cars show no larger picture, and some refuse the file that holds one.
_LARGEST_COVER_BYTES = 1_000_000


@dataclass(frozen=True, slots=True)
class _Encoding:
    muxer: str
    encoder: str
    sample_format: str
    bits_per_channel: int | None = None
    """The bit rate of a lossy codec: a usual one for music, at which few hear the loss."""
    rate: int | None = None
    frames_a_second: int | None = None
    holds_cover: bool = True
    options: dict[str, str] = field(default_factory=dict)
    muxer_options: dict[str, str] = field(default_factory=dict)


# A listener is waiting, so take the fastest level.
_FOR_BROWSERS = _Encoding(
    "flac", "flac", "s16", frames_a_second=FRAMES_A_SECOND, options={"compression_level": "0"}
)
_FOR_DEVICES = {
    ".flac": _Encoding("flac", "flac", "s16"),
    # Many devices read no ID3 tag later than version 2.3.
    ".mp3": _Encoding("mp3", "libmp3lame", "fltp", 96_000, muxer_options={"id3v2_version": "3"}),
    ".m4a": _Encoding("mp4", "aac", "fltp", 96_000, muxer_options={"movflags": "+faststart"}),
    ".opus": _Encoding("opus", "libopus", "flt", 64_000, rate=48_000, holds_cover=False),
}


def transcode(file: AudioFile, target: Path, span: Span = WHOLE_FILE) -> None:
    """Write a span of `file` to `target` as 16-bit mono or stereo FLAC at 44.1 or 48 kHz.

    Raises BadAudioError or ReadError for `file`, and OSError for `target`. A failure leaves
    no partial copy.
    """
    with _whole_or_not_at_all(target), open_container(file) as container:
        _write(frames_in(container, span), target, _FOR_BROWSERS, Tags(), None)


def export(file: AudioFile, target: Path, span: Span, tags: Tags) -> None:
    """Like `transcode`, but as .mp3, .m4a, .opus or .flac, with these tags and the file's cover.

    A lossy file that is in that format already is copied, since encoding again would lose more.
    """
    encoding = _FOR_DEVICES[target.suffix]
    with _whole_or_not_at_all(target), open_container(file) as container:
        if span == WHOLE_FILE and _is_in(container, encoding):
            _copy(file, target)
            return
        picture = cover(file) if encoding.holds_cover else None
        fits = picture is not None and len(picture.data) <= _LARGEST_COVER_BYTES
        _write(frames_in(container, span), target, encoding, tags, picture if fits else None)


def _copy(file: AudioFile, target: Path) -> None:
    if isinstance(file, Path):
        shutil.copyfile(file, target)
        return
    with target.open("wb") as copy:
        copy.writelines(file.content())


@contextmanager
def _whole_or_not_at_all(target: Path) -> Iterator[None]:
    try:
        yield
    except BaseException:
        if target.is_file():
            target.unlink()
        raise


def _is_in(container: InputContainer, encoding: _Encoding) -> bool:
    codec = container.streams.audio[0].codec_context
    return (
        encoding.bits_per_channel is not None
        and codec is not None
        and codec.codec.id == av.Codec(encoding.encoder, "w").id
        and codec.layout.nb_channels <= 2
        and encoding.muxer.replace("opus", "ogg") in container.format.name.split(",")
    )


def frames_in(container: InputContainer, span: Span) -> Iterator[av.AudioFrame]:
    stream, packets, from_s = container.streams.audio[0], audio_packets(container), 0.0
    if span[0] > _RUN_UP_S and (tick := stream.time_base):
        zero = stream.start_time or 0
        with suppress(av.FFmpegError):  # Then it is decoded from the start, which is only slower.
            container.seek(zero + int((span[0] - _RUN_UP_S) / tick), stream=stream)
        for packet in islice(packets, 1):
            from_s = max(float(((packet.pts or 0) - zero) * tick), 0.0)
            packets = chain([packet], packets)
    for frames in split(decode(container, packets), [span], from_s=from_s):
        return frames
    raise BadAudioError("the file ends before this track starts")


def _write(
    frames: Iterator[av.AudioFrame],
    target: Path,
    encoding: _Encoding,
    tags: Tags,
    picture: Cover | None,
) -> None:
    first = next(frames)
    rate, frames = encoding.rate or standard_rate(first.rate), chain([first], frames)
    # Mono stays mono, so that it plays as loud as in a format that needs no copy.
    layout = "mono" if first.layout.nb_channels == 1 else "stereo"
    if first.layout.nb_channels > 2:
        # Mixing to integers would turn every channel down, by up to 10 dB, in case it clipped.
        frames = _limit(convert(frames, sample_format="dbl", layout="stereo", rate=rate), rate)
    frames = convert(frames, sample_format=encoding.sample_format, layout=layout, rate=rate)
    muxing, options = dict(encoding.muxer_options), dict(encoding.options)
    if encoding.frames_a_second:
        options["frame_size"] = str(rate // encoding.frames_a_second)
    with av.open(f"file:{target}", "w", encoding.muxer, container_options=muxing) as output:
        stream = output.add_stream(
            encoding.encoder, rate, options, layout=layout, format=encoding.sample_format
        )
        assert isinstance(stream, av.AudioStream)
        if encoding.bits_per_channel:
            channels = stream.layout.nb_channels
            stream.codec_context.bit_rate = channels * encoding.bits_per_channel
        tag(output, _on_one_line(tags), picture.data if picture else None)
        written = 0
        for frame in frames:
            frame.pts, frame.time_base = written, Fraction(1, rate)
            written += frame.samples
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))


def _on_one_line(tags: Tags) -> Tags:
    values: dict[str, Any] = asdict(tags)
    values |= {name: one_line(x) for name, x in values.items() if isinstance(x, str)}
    return Tags(**values)


def _limit(frames: Iterator[av.AudioFrame], rate: int) -> Iterator[av.AudioFrame]:
    """Turn stereo down only for the moments when it would clip, and without delaying it."""
    graph = Graph()
    graph.link_nodes(
        graph.add("abuffer", sample_rate=str(rate), sample_fmt="dbl", channel_layout="stereo"),
        graph.add("alimiter", level="false", latency="true"),
        graph.add("abuffersink"),
    ).configure()
    for frame in chain(frames, [None]):
        graph.push(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield cast("av.AudioFrame", graph.pull())
