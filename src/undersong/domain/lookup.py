"""Rows by name, for so many names that a dictionary would be slow to load and large to keep."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

# Guides ask again and again for the last fifty tracks of each session, so those are remembered.
_FEW = 2048


class Lookup:
    """Knows each name by 64 bits of its hash.

    Among a million names, one that is absent is taken for one of them once in 10¹³ times.
    """

    def __init__(self, table: NDArray[np.uint64]) -> None:
        self.table = table
        """(2, n): the rising hashes, and their rows."""
        self.get = lru_cache(_FEW)(partial(_row, table[0].data, table[1].data))
        """The row of a name, or else None or the default."""

    @classmethod
    def of(cls, digests: NDArray[np.uint64], rows: NDArray[np.integer]) -> Self:
        """From the `digest` of each name, and its row. Of equal names, the first wins."""
        distinct, first = np.unique(digests, return_index=True)
        return cls(np.array([distinct, rows[first].astype(np.uint64)]))

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not None

    def __getitem__(self, name: str) -> int:
        if (row := self.get(name)) is None:
            raise KeyError(name)
        return row


def look_up(row_of: Lookup | Mapping[str, int], names: Sequence[str]) -> NDArray[np.intp]:
    """The row of each name, or -1."""
    if not isinstance(row_of, Lookup) or len(names) < _FEW:
        return np.fromiter(map(row_of.get, names, repeat(-1)), np.intp)
    (hashes, rows), found = row_of.table, np.full(len(names), -1, np.intp)
    wanted = digests(names)
    order = wanted.argsort()  # Searches in rising order stay in the processor's cache.
    places = hashes.searchsorted(wanted[order])
    order, places = order[places < len(hashes)], places[places < len(hashes)]
    here = hashes[places] == wanted[order]
    found[order[here]] = rows[places[here]]
    return found


def _row(hashes: memoryview, rows: memoryview, name: str, default: int | None = None) -> int | None:
    place = bisect_left(hashes, wanted := digest(name))
    return rows[place] if place < len(hashes) and hashes[place] == wanted else default


def digest(name: str) -> int:
    return xxh3_64_intdigest(name.encode("utf-8", "surrogatepass"))


def digests(names: Iterable[str]) -> NDArray[np.uint64]:
    """As `digest` gives them, without a call of it for each."""
    encoded = map(str.encode, names, repeat("utf-8"), repeat("surrogatepass"))
    return np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64)
