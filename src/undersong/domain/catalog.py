"""Every analysed track as NumPy columns, so that a guide can score them all at once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Column = NDArray[np.float32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Catalog:
    """An immutable snapshot. Rows change between snapshots, so models key on ids."""

    ids: tuple[str, ...]
    """One row a recording, named by its best copy."""
    row_of: Mapping[str, int]
    """For every copy."""
    playable: Mask
    """Whether a mix may choose the track. The others can still be learnt from and referred to."""
    artist: Rows
    """Equal for the tracks of one artist. A track that names none has a number to itself."""
    album: Rows
    genre: Rows
    audible: Column
    """(n, 2): where the sound starts and ends, in seconds."""
    first_chorus_end_s: Column
    """NaN for a piece with no chorus."""
    speechiness: Column
    """NaN where unknown, as for `surge_lu`."""
    surge_lu: Column
    timbre: Column
    """(n, 3)."""
    embedding: Column
    """(n, dimensions)."""

    def __len__(self) -> int:
        return len(self.ids)

    def rows(self, ids: Iterable[str]) -> Rows:
        """The row of each id, or -1 for a track that is not here."""
        return np.fromiter(map(self.row_of.get, ids, repeat(-1)), np.intp)

    def known_rows(self, ids: Iterable[str]) -> Rows:
        """The rows of those ids that are here, in their order."""
        rows = self.rows(ids)
        return rows[rows >= 0]

    def offers(self, track: str) -> bool:
        return track in self.row_of and bool(self.playable[self.row_of[track]])
