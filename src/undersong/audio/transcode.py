"""A copy of a track that any browser can play and seek in."""

from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
from av.container import InputContainer

from undersong.audio.container import audio_packets, open_container
from undersong.audio.decode import convert, decode, standard_rate

# A listener is waiting, so take the fastest level. Its own frames would be a quarter this long.
_FLAC_OPTIONS = {"compression_level": "0", "frame_size": "4608"}


def transcode(path: Path, target: Path) -> None:
    """Write `path` to `target` as 16-bit stereo FLAC at 44.1 or 48 kHz.

    Raises BadAudioError or ReadError for `path`, and OSError for `target`. A failure leaves
    no partial copy.
    """
    try:
        with open_container(path) as container:
            _write_flac(container, target)
    except BaseException:
        if target.is_file():
            target.unlink()
        raise


def _write_flac(container: InputContainer, target: Path) -> None:
    frames = decode(container, audio_packets(container))
    first = next(frames)
    rate = standard_rate(first.rate)
    with av.open(f"file:{target}", "w", format="flac") as output:
        stream = output.add_stream("flac", rate, _FLAC_OPTIONS, layout="stereo", format="s16")
        written = 0
        for frame in convert(
            chain([first], frames), sample_format="s16", layout="stereo", rate=rate
        ):
            frame.pts, frame.time_base = written, Fraction(1, rate)
            written += frame.samples
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
