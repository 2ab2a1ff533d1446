"""Tracks of one genre, artist and album, for which what those groups say is worked out once."""

import numpy as np

from undersong.domain.catalog import Catalog, Rows, per_catalog

ALONE = -1
"""For a group of one track, such as the genre of a track with no such tag."""


@per_catalog
def kin(catalog: Catalog) -> Rows:
    """For each row, a number from 0. Rows that share one share all their groups, bar lone ones."""
    rows = np.arange(len(catalog))
    of_album = np.empty_like(rows)
    of_album[catalog.album] = rows
    example = of_album.take(catalog.album)
    alike = [group.take(example) == group for group in map(_shared, groups(catalog)[:-1])]
    example = np.where(np.all(alike, axis=0), example, rows)
    return np.asarray((np.cumsum(example == rows) - 1).take(example))


@per_catalog
def groups_of_kin(catalog: Catalog) -> Rows:
    """(3, numbers of `kin`): the genre, artist and album, or `ALONE`."""
    numbers = kin(catalog)
    example = np.empty(numbers.max(initial=-1) + 1, np.intp)
    example[numbers] = np.arange(len(numbers))
    return np.array([_shared(group, example) for group in groups(catalog)])


def groups(catalog: Catalog) -> tuple[Rows, Rows, Rows]:
    """In the order of `groups_of_kin`."""
    return catalog.genre, catalog.artist, catalog.album


def _shared(group: Rows, rows: Rows | slice = slice(None)) -> Rows:
    return np.where(np.bincount(group).take(group[rows]) > 1, group[rows], ALONE)
