"""Every analysed track as NumPy columns, so that a guide can score them all at once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from undersong.domain.words import Words

Rows = NDArray[np.intp]
Column = NDArray[np.float32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True, weakref_slot=True, eq=False, kw_only=True)
class Catalog:
    """An immutable snapshot. Rows change between snapshots, so models key on ids."""

    ids: tuple[str, ...]
    """One row a recording, named by its best copy."""
    row_of: Mapping[str, int]
    """For every copy."""
    row_of_song: Mapping[str, int]
    """For the key of every copy's artist and title."""
    playable: Mask
    """Whether a mix may choose the track. The others can still be learnt from and referred to."""
    artist: Rows
    """Equal for the tracks of one artist. A track that names none has a number to itself."""
    album: Rows
    genre: Rows
    song: Rows
    """Equal for the versions of one song."""
    next_movement: Rows
    """The row that follows in the same work, or -1."""
    festive: Mask
    """Whether it is Christmas music."""
    year: Column
    labels: Words
    """The artists, albums, genres and folders of all copies, as `names.labels` writes them."""
    labelled: Rows
    """For each of `labels`, its row."""
    audible: Column
    """(n, 2): where the sound starts and ends, in seconds."""
    first_chorus_end_s: Column
    """NaN for a piece with no chorus."""
    duration_s: Column
    loudness_lufs: Column
    """NaN where unknown, as for the traits after it."""
    surge_lu: Column
    bpm: Column
    valence: Column
    arousal: Column
    energy: Column
    danceability: Column
    acousticness: Column
    instrumentalness: Column
    speechiness: Column
    archetypes: Column
    """(n, 3), in the order of `Archetype`."""
    timbre: Column
    """(n, 3)."""
    embedding: Column
    """(n, dimensions)."""
    _looked_up: list[tuple[tuple[str, ...], Rows]] = field(
        default_factory=list, init=False, repr=False
    )

    def __len__(self) -> int:
        return len(self.ids)

    def rows(self, ids: Iterable[str]) -> Rows:
        """The row of each id or song, or -1 for a track that is not here."""
        if isinstance(ids, Words):
            return self._distinct_rows(ids)[ids.codes]
        names = tuple(ids)
        rows = np.fromiter(map(self.row_of.get, names, repeat(-1)), np.intp)
        for place in np.flatnonzero(rows < 0).tolist():
            for reading in names[place].split("|"):  # As `names.songs` writes them.
                if reading in self.row_of_song:
                    rows[place] = self.row_of_song[reading]
                    break
        return rows

    def known_rows(self, ids: Iterable[str]) -> Rows:
        """The rows of those ids that are here, in their order."""
        rows = self.rows(ids)
        return rows[rows >= 0]

    def _distinct_rows(self, ids: Words) -> Rows:
        """Each guide asks about the same long history, so the last answer is kept."""
        for distinct, rows in self._looked_up:
            if distinct is ids.distinct:
                return rows
        rows = self.rows(ids.distinct)
        if len(rows) > 1:
            self._looked_up[:] = [(ids.distinct, rows)]
        return rows
