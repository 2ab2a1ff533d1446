"""Decoded audio as arrays of one length."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import cast

import av
import numpy as np
from numpy.typing import NDArray

from undersong.audio.decode import convert, standard_rate

Signal = NDArray[np.float32]

BLOCK_S = 4
"""Whole seconds, so that every frame rate divides a block. Shorter blocks cost more in calls
to NumPy, and longer ones in cache misses."""

# Some programs write floating-point files on the scale of 16-bit integers. Beyond that a
# sample is damage, and its square could overflow.
_LARGEST_SAMPLE = 2.0**16


@dataclass(frozen=True, slots=True)
class Block:
    """`BLOCK_S` seconds of a track. The next block overwrites `samples`."""

    samples: Signal
    """(n_channels, BLOCK_S * rate), all finite. A track's last block is padded with zeros."""
    length: int
    """How many samples of each channel are the track's own."""
    rate: int
    """44,100 or 48,000, and the same throughout a track."""
    channels: tuple[str, ...]
    """FFmpeg's names, such as "FL" and "LFE". They too are the same throughout."""
    peak: float


def blocks(frames: Iterator[av.AudioFrame]) -> Iterator[Block]:
    """Cut frames into blocks, with the channels that the track begins with."""
    first = next(frames)
    rate, layout = standard_rate(first.rate), first.layout.name
    channels = tuple(channel.name for channel in first.layout.channels)
    planar = convert(chain([first], frames), sample_format="fltp", layout=layout, rate=rate)
    for samples, length in _refill(np.empty((len(channels), BLOCK_S * rate), np.float32), planar):
        if not (peak := _peak(samples)) <= _LARGEST_SAMPLE:
            samples[~(np.abs(samples) <= _LARGEST_SAMPLE)] = 0
            peak = _peak(samples)
        yield Block(samples, length, rate, channels, peak)


def _refill(buffer: Signal, frames: Iterable[av.AudioFrame]) -> Iterator[tuple[Signal, int]]:
    """Yield the buffer and the count of samples in it, each time it is full and at the end."""
    size, filled = buffer.shape[1], 0
    for frame in frames:
        # `to_ndarray` would copy the samples once more. NumPy's types lack other buffers.
        planes = [np.frombuffer(p, np.float32) for p in cast("list[bytes]", frame.planes)]
        taken = 0
        while count := min(frame.samples - taken, size - filled):
            for row, plane in zip(buffer, planes, strict=True):
                row[filled : filled + count] = plane[taken : taken + count]
            taken, filled = taken + count, filled + count
            if filled == size:
                yield buffer, size
                filled = 0
    if filled:
        buffer[:, filled:] = 0
        yield buffer, filled


def _peak(samples: Signal) -> float:
    """The largest magnitude, or NaN if any sample is."""
    return abs(float(np.maximum(samples.max(), -samples.min())))
