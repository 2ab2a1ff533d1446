"""From stored descriptors to the traits that Undersong shows and chooses by."""

import math
from collections.abc import Iterable

import numpy as np

from undersong.audio.families import LENGTH, LEVEL, RHYTHM, STRUCTURE
from undersong.audio.features import focus_features, sound_features
from undersong.audio.projection import shipped
from undersong.domain.sound import Descriptor, Span, Traits

VERSION = 1
"""Raise this when `derive` or a shipped projection changes. Nothing is decoded again."""

SHORTEST_S = 20
LONGEST_S = 3600


def derive(descriptors: Iterable[Descriptor]) -> Traits:
    """A track's traits, all finite. A family that is missing or out of date counts as average."""
    stored = tuple(descriptors)
    level, projections = LEVEL.unpack(stored), shipped()
    duration_s = _known(LENGTH.unpack(stored)["duration_s"], 6)
    loudness_lufs, peak = _known(level["loudness_lufs"], 2), _known(level["peak"], 6)
    aspects = [projections[name](values) for name, values in sound_features(stored).items()]
    choruses = STRUCTURE.unpack(stored)["choruses_s"].tolist()
    whole = 0.0, duration_s or 0.0
    return Traits(
        duration_s=whole[1],
        audible=_span(*level["audible_s"].tolist(), within=whole) or whole,
        loudness_lufs=loudness_lufs,
        peak=1.0 if peak is None else peak,  # Full scale, so that nothing is turned up to clip.
        bpm=_known(RHYTHM.unpack(stored)["bpm"], 1),
        choruses=tuple(span for ends in choruses if (span := _span(*ends, within=whole))),
        timbre=tuple(projections["focus"](focus_features(stored)).round(4).tolist()),
        embedding=tuple(np.concatenate(aspects).round(4).tolist()),
        set_aside=_reason_to_set_aside(
            duration_s, silent=peak is not None and loudness_lufs is None
        ),
    )


def _reason_to_set_aside(duration_s: float | None, *, silent: bool) -> str | None:
    if duration_s is not None and duration_s < SHORTEST_S:
        return f"shorter than {SHORTEST_S} seconds"
    if duration_s is not None and duration_s > LONGEST_S:
        return "longer than an hour"
    return "silent" if silent else None


def _known(value: float, digits: int) -> float | None:
    return round(float(value), digits) if math.isfinite(value) else None


def _span(start: float, end: float, *, within: Span) -> Span | None:
    """The span to the millisecond, or None if it is unknown or empty."""
    return (round(start, 3), min(round(end, 3), within[1] or math.inf)) if start < end else None
