"""A library's artists and genres, each as the tracks that belong to it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from undersong.domain.catalog import Catalog, Rows
from undersong.domain.track import Track
from undersong.names.labels import genre_names

Lookup = Callable[[int], Track | None]
"""From a row of the catalog."""


class Groups(NamedTuple):
    """Pairs of a track and a group. A track can be in several, or in none."""

    row: Rows
    """Rising."""
    group: Rows
    name: Callable[[int], str | None]
    """Of a group, as a tag spells it."""

    def of(self, rows: Rows) -> tuple[Rows, Rows]:
        """Pairs of a place in `rows`, and a group that its track is in."""
        starts, ends = self.row.searchsorted([rows, rows + 1])
        places = np.repeat(np.arange(len(rows)), ends - starts)
        nth = np.arange(len(places)) - places.searchsorted(places)
        return places, self.group[starts[places] + nth]


def artists(catalog: Catalog, track: Lookup) -> Groups:
    def name(row: int) -> str | None:
        return found.artist if (found := track(row)) else None

    return Groups(np.arange(len(catalog)), catalog.artist, name)


def genres(catalog: Catalog, track: Lookup) -> Groups:
    """A tag such as "Jazz; Soul" names two."""
    labels = catalog.labels
    is_genre = np.array([x.startswith("genre ") for x in labels.distinct], bool)[labels.codes]
    # Each copy of a track brings its labels again.
    pairs = np.unique(catalog.labelled[is_genre] * len(labels.distinct) + labels.codes[is_genre])
    rows, codes = np.divmod(pairs, max(len(labels.distinct), 1))
    codes, group = np.unique(codes, return_inverse=True)

    def name(number: int) -> str | None:
        tags = (x.genre for row in rows[group == number] if (x := track(row)) and x.genre)
        spelt = (genre_names(tag).get(labels.distinct[codes[number]]) for tag in tags)
        return next(filter(None, spelt), None)

    return Groups(rows, group, name)
