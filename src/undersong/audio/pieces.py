"""A track in pieces that a browser joins to the sample, as one stream of Media Source."""

from fractions import Fraction
from io import BytesIO
from pathlib import Path

import av

from undersong.audio.reading.container import open_container
from undersong.audio.reading.decode import convert
from undersong.audio.transcode import frames_in

_FRAGMENTED = {"movflags": "empty_moov+default_base_moof+frag_custom"}


def piece(path: Path, start_s: int, end_s: int) -> bytes | None:
    """This span of a FLAC file that `transcode` made, as FLAC in one fragment of MP4.

    None if the file ends before it.
    """
    with open_container(path) as container:
        source = container.streams.audio[0]
        rate, layout = source.rate, source.layout.name
        if start_s * rate >= (source.duration or 0):
            return None
        frames = frames_in(container, (start_s, end_s))
        target, written = BytesIO(), 0
        with av.open(target, "w", "mp4", container_options=dict(_FRAGMENTED)) as output:
            # Whole frames fill a whole second, so only a track's last frame is short.
            options = {"compression_level": "0", "frame_size": str(rate // 10)}
            stream = output.add_stream("flac", rate, options, layout=layout, format="s16")
            assert isinstance(stream, av.AudioStream)
            for frame in convert(frames, sample_format="s16", layout=layout, rate=rate):
                frame.pts, frame.time_base = written, Fraction(1, rate)
                written += frame.samples
                output.mux(stream.encode(frame))
            output.mux(stream.encode(None))
    return target.getvalue()
