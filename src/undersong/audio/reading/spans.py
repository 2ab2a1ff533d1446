"""Cutting decoded audio into the tracks of an album image."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import av

from undersong.domain.sound import Span


def split(
    frames: Iterable[av.AudioFrame], spans: Sequence[Span], *, from_s: float = 0.0
) -> Iterator[Iterator[av.AudioFrame]]:
    """The frames of each span, cut to the sample, for as many spans as the audio reaches.

    The spans are in order and do not overlap. The first frame is at `from_s`.
    """
    for _, run in groupby(_pieces(frames, spans, from_s), itemgetter(0)):
        yield map(itemgetter(1), run)


def _pieces(
    frames: Iterable[av.AudioFrame], spans: Sequence[Span], at_s: float
) -> Iterator[tuple[int, av.AudioFrame]]:
    for frame in frames:
        for number, span in enumerate(spans):
            first, last = (round(min(max((s - at_s) * frame.rate, 0), frame.samples)) for s in span)
            if first < last:
                yield number, _part(frame, first, last)
        at_s += frame.samples / frame.rate
        if at_s >= spans[-1][1]:
            return


def _part(frame: av.AudioFrame, first: int, last: int) -> av.AudioFrame:
    if last - first == frame.samples:
        return frame
    queue = av.AudioFifo()
    frame.pts = None
    queue.write(frame)
    if first:
        queue.read(first)
    return queue.read_many(last - first)[0]
