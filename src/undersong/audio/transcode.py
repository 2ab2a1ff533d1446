"""A copy of a track that any browser can play and seek in."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import cast

import av
from av.container import InputContainer
from av.filter import Graph

from undersong.audio.reading.container import audio_packets, open_container
from undersong.audio.reading.decode import convert, decode, standard_rate
from undersong.audio.reading.spans import split
from undersong.domain.errors import BadAudioError
from undersong.domain.sound import WHOLE_FILE, Span

# A lossy decoder needs some packets before its output is right.
_RUN_UP_S = 2.0
# A listener is waiting, so take the fastest level. Its own frames would be a quarter this long.
_FLAC_OPTIONS = {"compression_level": "0", "frame_size": "4608"}


def transcode(path: Path, target: Path, span: Span = WHOLE_FILE) -> None:
    """Write a span of `path` to `target` as 16-bit mono or stereo FLAC at 44.1 or 48 kHz.

    Raises BadAudioError or ReadError for `path`, and OSError for `target`. A failure leaves
    no partial copy.
    """
    try:
        with open_container(path) as container:
            _write_flac(_frames_in(container, span), target)
    except BaseException:
        if target.is_file():
            target.unlink()
        raise


def _frames_in(container: InputContainer, span: Span) -> Iterator[av.AudioFrame]:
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


def _write_flac(frames: Iterator[av.AudioFrame], target: Path) -> None:
    first = next(frames)
    rate, frames = standard_rate(first.rate), chain([first], frames)
    # Mono stays mono, so that it plays as loud as in a format that needs no copy.
    layout = "mono" if first.layout.nb_channels == 1 else "stereo"
    if first.layout.nb_channels > 2:
        # Mixing to integers would turn every channel down, by up to 10 dB, in case it clipped.
        frames = _limit(convert(frames, sample_format="dbl", layout="stereo", rate=rate), rate)
    with av.open(f"file:{target}", "w", format="flac") as output:
        stream = output.add_stream("flac", rate, _FLAC_OPTIONS, layout=layout, format="s16")
        written = 0
        for frame in convert(frames, sample_format="s16", layout=layout, rate=rate):
            frame.pts, frame.time_base = written, Fraction(1, rate)
            written += frame.samples
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))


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
