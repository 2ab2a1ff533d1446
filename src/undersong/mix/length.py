"""Landing a list on the length that was asked for."""

from collections.abc import Iterable

import numpy as np

from undersong.domain.catalog import Column, Mask, Rows

TOLERANCE_S = 55
"""The promise is a minute, and lengths are rounded to seconds here."""

POOL = 48
"""So many tracks can make up nearly any length, so no more need be looked at."""

# The rests that no track at all fills. Bit n + TOLERANCE_S stands for a rest of n seconds.
_NOTHING = (1 << 2 * TOLERANCE_S + 1) - 1


def leaves_a_way(lengths_s: Column, rows: Rows, pool: Rows, left_s: float) -> Mask:
    """For each row, whether the rest of `left_s` after it can be filled from the pool's others.

    What is longer than the whole pool counts as filled, since it is for later tracks to settle.
    """
    seconds = dict(zip(pool.tolist(), np.rint(lengths_s[pool]).astype(int).tolist(), strict=True))
    rests = np.rint(left_s - lengths_s[rows]).astype(int)
    if rests.min() > sum(seconds.values()):
        return np.ones(len(rows), bool)
    ways = _filled(seconds.values(), rests)
    for place in np.flatnonzero(ways & np.isin(rows, pool)):
        others = (length for row, length in seconds.items() if row != rows[place])
        ways[place] = _filled(others, rests[place, None])[0]
    return ways


def lands_along(lengths_s: Column, left_s: float) -> Mask:
    """For each of a way's tracks, whether it, some after it and the last can fill `left_s`.

    Any can while the end is more than a pool of tracks away.
    """
    *steps, last = np.rint(lengths_s).astype(int).tolist()
    rest = round(left_s) - last
    if rest > POOL * lengths_s.mean():
        return np.arange(len(lengths_s)) < len(steps)
    lands, reached = [abs(rest) <= TOLERANCE_S], _NOTHING
    for length in reversed(steps):
        bit = rest - length + TOLERANCE_S
        lands.append(bit >= 0 and bool(reached >> bit & 1))
        reached |= reached << length
    return np.array(lands[::-1])


def _filled(lengths: Iterable[int], rests: Rows) -> Mask:
    """Whether some of the lengths add up to each rest, within the tolerance."""
    reached = _NOTHING
    for length in lengths:
        reached |= reached << length
    size = reached.bit_length()
    packed = np.frombuffer(reached.to_bytes(size // 8 + 1, "little"), np.uint8)
    bits = np.unpackbits(packed, bitorder="little").view(bool)
    places = rests + TOLERANCE_S
    return np.asarray((places >= 0) & bits[np.clip(places, 0, size - 1)])
