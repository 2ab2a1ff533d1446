"""A track in pieces that a browser joins to the sample, as one stream of Media Source."""

from contextlib import suppress
from io import BytesIO
from itertools import dropwhile, takewhile
from pathlib import Path

import av

from undersong.audio.reading.container import audio_packets, open_container
from undersong.audio.transcode import FRAMES_A_SECOND

_FRAGMENTED = {"movflags": "empty_moov+default_base_moof+frag_custom"}


def piece(path: Path, start_s: int, end_s: int) -> bytes | None:
    """This span of a FLAC file that `transcode` made, as FLAC in one fragment of MP4.

    None if the file ends before it. The frames are copied. Encoding would leave PyAV's resamplers
    behind, in cycles that a server seldom collects.
    """
    with open_container(path) as container:
        source = container.streams.audio[0]
        start, end = start_s * source.rate, end_s * source.rate
        if start >= (source.duration or 0):
            return None
        with suppress(av.FFmpegError):  # Then it is read from the start, which is only slower.
            container.seek(start, stream=source)
        packets = dropwhile(lambda x: (x.pts or 0) < start, audio_packets(container))
        target = BytesIO()
        with av.open(target, "w", "mp4", container_options=dict(_FRAGMENTED)) as output:
            # A header of its own is the same for every track, so a browser keeps its decoder.
            options = {"frame_size": str(source.rate // FRAMES_A_SECOND)}
            stream = output.add_stream(
                "flac", source.rate, options, layout=source.layout.name, format="s16"
            )
            for packet in takewhile(lambda x: (x.pts or 0) < end, packets):
                packet.pts = packet.dts = (packet.pts or 0) - start
                packet.stream = stream
                output.mux(packet)
    return target.getvalue()
