"""Landing a list on the length that was asked for."""

from collections.abc import Iterable

import numpy as np

from undersong.domain.catalog import Column, Mask, Rows

TOLERANCE_S = 55
"""The promise is a minute, and lengths are rounded to seconds here."""

POOL = 48
"""So many tracks can make up nearly any length, so no more need be looked at."""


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


def _filled(lengths: Iterable[int], rests: Rows) -> Mask:
    """Whether some of the lengths add up to each rest, within the tolerance."""
    # Bit n + TOLERANCE_S stands for a rest of n seconds.
    reached = (1 << 2 * TOLERANCE_S + 1) - 1
    for length in lengths:
        reached |= reached << length
    size = reached.bit_length()
    packed = np.frombuffer(reached.to_bytes(size // 8 + 1, "little"), np.uint8)
    bits = np.unpackbits(packed, bitorder="little").view(bool)
    places = rests + TOLERANCE_S
    return np.asarray((places >= 0) & bits[np.clip(places, 0, size - 1)])
