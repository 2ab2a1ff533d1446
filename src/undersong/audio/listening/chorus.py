"""Finding choruses from repetition.

A chorus is a section that comes back, much the same, after something else has been heard, and
that tends to be the fuller part of the song. So: compare every moment with every other, cut
where the music changes (Foote 2000), look for the returns of each stretch between two cuts,
and take the stretch that is most like a chorus.
"""

from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from undersong.audio.signals.blocks import Signal
from undersong.audio.signals.spectra import LONG_FPS, TINY
from undersong.domain.sound import Span

LONGEST_SONG_S = 15 * 60
"""Anything longer is a suite or a mix. The work grows with the square of the length."""

_STRIDE = 2
_FPS = LONG_FPS / _STRIDE
_SMOOTHING = 4  # Long frames. Repeats fall anywhere between two steps, and must still match.

# From four fast bars to sixteen slow ones.
_SHORTEST, _LONGEST = round(7 * _FPS), round(40 * _FPS)
_TYPICAL = 18 * _FPS
_TYPICAL_END = 60 * _FPS  # Of the first chorus: after an introduction and a verse or two
_CONTEXT = round(6 * _FPS)  # What is compared on each side of a cut
_SPACING = round(2 * _FPS)  # The least distance between cuts
_LONGEST_LOOP = round(24 * _FPS)

# Differences this small, in chroma and in cepstra, are a steady sound's flicker.
_FLICKER = 0.05
# The closest return must be this similar: unrelated passages in one key come just under it.
_LEAST_SIMILARITY = 0.6
_NEARLY = 0.75  # Other returns need only this share of the closest's similarity, if that is less.
# A tune repeats in step, and matches this much less when shifted. A mere colour does not.
_LEAST_CONTRAST = 0.15
_MOST_COVERED = 0.7  # What is heard more than this is the song itself, and not its chorus.
_LEAST_SPREAD = 0.3  # What is all within less of the track than this is one passage's phrase.

_Steps = tuple[int, int]  # A span, in steps


@dataclass(frozen=True, slots=True)
class _Section:
    """A stretch of `length` steps, and everywhere that it is heard."""

    starts: list[int]
    length: int
    similarity: float


def find_choruses(chroma: Signal, cepstra: Signal) -> list[Span]:
    """The choruses in time order, from (n_long, 12) chroma and (n_long, 13) cepstra.

    Through-composed music, a drone and a loop that runs throughout have none.
    """
    if len(chroma) < 3 * _SHORTEST * _STRIDE:
        return []
    chroma, cepstra = _steps(chroma), _steps(cepstra)
    chroma /= np.linalg.norm(chroma, axis=1, keepdims=True) + TINY
    # Low coefficients vary most, and would drown the detail that tells one line from another.
    timbre = cepstra[:, 1:] * np.sqrt(np.arange(1, cepstra.shape[1], dtype=np.float32))
    features = np.hstack([_directions(chroma), _directions(timbre)]) * np.float32(np.sqrt(0.5))
    sums = _diagonal_sums(features)
    if _is_loop(sums):
        return []

    fullness = _fullness(cepstra[:, 0])
    novelty = _novelty(np.column_stack([features, fullness / 2]))
    sections = [
        section
        for start, end in combinations(_cuts(novelty), 2)
        if _SHORTEST <= end - start <= _LONGEST and (section := _returns(sums, start, end))
    ]
    if not sections:
        return []
    chorus = max(sections, key=lambda section: _merit(section, fullness, novelty))
    spans = _spans(chorus, features)
    spans += _in_other_keys(spans, chroma)
    return [(start / _FPS, end / _FPS) for start, end in _joined(spans)]


def _steps(frames: Signal) -> Signal:
    """Smooth (n_long, n) frames and thin them to `_FPS`."""
    padded = np.pad(frames, ((1, _SMOOTHING - _STRIDE - 1), (0, 0)), mode="edge")
    return np.asarray(sliding_window_view(padded, _SMOOTHING, axis=0)[::_STRIDE].mean(axis=2))


def _directions(features: Signal) -> Signal:
    """Which way each row departs from the track's usual sound: nearly unit vectors, or 0 if not."""
    departures = features - features.mean(axis=0)
    lengths = np.linalg.norm(departures, axis=1, keepdims=True)
    return np.asarray(departures / np.hypot(lengths, _FLICKER))


def _diagonal_sums(features: Signal) -> Signal:
    """(n + 1, n + 1) running sums of the self-similarity matrix along its diagonals.

    `sums[i + k, j + k] - sums[i, j]` is how alike the k steps from i and from j are.
    """
    padded = np.pad(features, ((1, 0), (0, 0)))
    sums: Signal = padded @ padded.T
    for above, row in pairwise(sums):
        row[1:] += above[:-1]
    return sums


def _is_loop(sums: Signal) -> bool:
    """Whether, at some short lag, nine tenths of the track repeat what came before."""
    n = len(sums) - 1
    for lag in range(_SPACING, min(_LONGEST_LOOP, n // 3)):
        if sums[n - lag, n] > _LEAST_SIMILARITY * (n - lag):
            running = sums.diagonal(lag)
            local = (running[_SPACING:] - running[:-_SPACING]) / _SPACING
            if np.quantile(local, 0.1) > max(_LEAST_SIMILARITY, _NEARLY * np.median(local)):
                return True
    return False


def _fullness(log_level: Signal) -> Signal:
    """The level in standard deviations, which silences and fades are kept from inflating."""
    level = np.maximum(log_level - np.median(log_level), -1)
    return np.asarray(level / np.hypot(level.std(), _FLICKER))


def _novelty(features: Signal) -> Signal:
    """(n + 1,) distances between what precedes and what follows each instant, at most 1."""
    padded = np.pad(features, ((_CONTEXT, _CONTEXT), (0, 0)))
    taper = np.linspace(0.5, 1, _CONTEXT, dtype=np.float32)
    contrast = np.concatenate([-taper, taper[::-1]])
    distance = np.linalg.norm(sliding_window_view(padded, 2 * _CONTEXT, axis=0) @ contrast, axis=1)
    return np.asarray(distance / (distance.max() + TINY))


def _cuts(novelty: Signal) -> list[int]:
    cuts: list[int] = np.flatnonzero(_is_peak(novelty, _SPACING) & (novelty > 0)).tolist()
    return cuts


def _is_peak(values: Signal, reach: int) -> NDArray[np.bool_]:
    neighbours = sliding_window_view(np.pad(values, reach), 2 * reach + 1)
    return np.asarray(values >= neighbours.max(axis=1))


def _returns(sums: Signal, start: int, end: int) -> _Section | None:
    """Everywhere the stretch is heard, if it could be a chorus."""
    length = end - start
    likeness = (sums[end, length:] - sums[start, :-length]) / length
    unmasked = likeness.copy()
    starts: list[int] = [start]
    found: list[float] = []
    while True:
        # Cuts are inexact, so a chorus sung twice running may seem to overlap itself.
        likeness[max(starts[-1] - length + _SPACING, 0) : starts[-1] + length - _SPACING + 1] = 0
        best = int(likeness.argmax())
        if likeness[best] < min(_NEARLY * found[0] if found else 1, _LEAST_SIMILARITY):
            break
        shifted = unmasked[max(best - _SPACING, 0) : best + _SPACING + 1]
        if likeness[best] - shifted.min() < _LEAST_CONTRAST:
            break
        starts.append(best)
        found.append(float(likeness[best]))
    starts.sort()
    if not _could_be_chorus(starts, length, len(sums)):
        return None
    return _Section(starts, length, sum(found) / len(found))


def _could_be_chorus(starts: list[int], length: int, n: int) -> bool:
    """Whether a stretch comes back after something else, here and there among `n` steps."""
    return (
        any(b - a >= length + _SHORTEST for a, b in pairwise(starts))
        and len(starts) * length <= _MOST_COVERED * n
        and starts[-1] + length - starts[0] >= _LEAST_SPREAD * n
        and starts[0] <= n / 2  # What is first heard later is a finale.
    )


def _merit(section: _Section, fullness: Signal, novelty: Signal) -> float:
    """How like a chorus a section is, as a sum of logs. The weights are judged, not fitted.

    It should repeat closely, be heard three times, have clear edges, be loud, be of a
    chorus's usual length, and first end at about the usual time.
    """
    starts = np.array(section.starts)
    edges = novelty[starts].mean() * novelty[starts + section.length].mean()
    return float(
        np.log(section.similarity) * 2
        + np.log(min(len(starts), 3))
        + np.log(edges + TINY) / 2
        + fullness[starts[:, None] + np.arange(section.length)].mean()
        - np.log(section.length / _TYPICAL) ** 2 / 2
        - np.log((starts[0] + section.length) / _TYPICAL_END) ** 2 / 2
    )


def _spans(section: _Section, features: Signal) -> list[_Steps]:
    """The section's spans. Cuts tend to fall at the last note, so each runs on while all match."""
    starts = np.array(section.starts)
    ends = starts + section.length
    tails = np.pad(features, ((0, _SPACING), (0, 0)))[ends[:, None] + np.arange(_SPACING)]
    likeness = np.mean([(a * b).sum(axis=1) for a, b in combinations(tails, 2)], axis=0)
    ends += np.cumsum([0, *(likeness - _NEARLY * _LEAST_SIMILARITY)]).argmax()
    ends = np.minimum(ends, [*starts[1:], len(features)])
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def _in_other_keys(spans: list[_Steps], chroma: Signal) -> list[_Steps]:
    """The hearings after the last of `spans` that are transposed, from (n, 12) chroma.

    Each stretch is compared without its own mean, which leaves its changes and not its key.
    """
    length = min(end - start for start, end in spans)
    tune = np.mean([chroma[start : start + length] for start, _ in spans], axis=0)
    after = spans[-1][1] - _SPACING
    rest = np.pad(chroma[after:], ((0, _SPACING), (0, 0)), mode="edge")  # It may end the track.
    if len(rest) < length:
        return []
    stretches = sliding_window_view(rest, length, axis=0)
    transposed = np.stack([np.roll(tune.T, semitones, axis=0) for semitones in range(1, 12)])
    likeness = (_changes(stretches) @ _changes(transposed).T).max(axis=1)
    found = [spans[-1]]
    heard = _is_peak(likeness, length - _SPACING) & (likeness >= _LEAST_SIMILARITY)
    for at in np.flatnonzero(heard).tolist():
        found.append((max(after + at, found[-1][1]), min(after + at + length, len(chroma))))
    return found[1:]


def _changes(stretches: Signal) -> Signal:
    """From (n, 12, length) chroma to n unit vectors of its departures from each stretch's mean."""
    departures = (stretches - stretches.mean(axis=2, keepdims=True)).reshape(len(stretches), -1)
    return np.asarray(departures / (np.linalg.norm(departures, axis=1, keepdims=True) + TINY))


def _joined(spans: list[_Steps]) -> list[_Steps]:
    """If even the first is heard twice running, those are the like halves of a longer chorus.

    To end between them would be to end in mid-chorus.
    """
    if spans[1][0] - spans[0][1] > _SPACING:
        return spans
    joined = spans[:1]
    for start, end in spans[1:]:
        joined.append((joined.pop()[0] if start - joined[-1][1] <= _SPACING else start, end))
    return joined
