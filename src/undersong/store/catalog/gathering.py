"""Copies, one at a time, into columns. A million of them as objects would take gigabytes."""

import os
from array import array
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from undersong.domain.lookup import digest
from undersong.domain.remote import SERVER
from undersong.names import labels, songs
from undersong.store.analyses import VECTORS
from undersong.store.catalog.copies import NUMBERS, Copy

_FACTS = np.dtype(
    [
        *((name, object) for name in ("id", "recording")),
        *((name, bool) for name in ("playable", "local", "festive", "on_festive_album")),
        *((name, np.uint64) for name in ("artist", "album", "genre", "song", "work")),
        *((name, float) for name in ("fidelity", "disc", "number")),
        ("numbers", np.float32, len(NUMBERS)),
    ]
)
_SERVER = SERVER.encode()


class Gathered:
    """Names are kept as their `digest`, or as 0 where there is none."""

    def __init__(self, copies: Iterable[Copy]) -> None:
        self.vectors = {name: bytearray() for name in VECTORS}
        self.readings = array("Q")
        """Three numbers for each of `songs.readings`: its copy, its rank and its name."""
        self.labels = array("i")
        """Two numbers for each label of each copy: the copy, and the label's code."""
        self.codes: dict[str, int] = {}
        """Of the labels."""
        self._shared = lru_cache(256)(self._of_album)
        self.facts = np.fromiter(map(self._take, enumerate(copies)), _FACTS)
        """One row a copy."""
        del self._shared

    def _take(self, numbered: tuple[int, Copy]) -> tuple[object, ...]:
        place, copy = numbered
        for column, vector in zip(self.vectors.values(), copy.vectors, strict=True):
            column.extend(vector)
        for rank, key in songs.readings(copy.artist, copy.title):
            self.readings.extend((place, rank, digest(key)))
        folder = b"/".join([copy.root, copy.path]).rpartition(b"/")[0]
        codes, by_genre, by_album, artist, album, genre = self._shared(
            copy.artist, copy.album_artist, copy.album, copy.genre, folder, copy.playable
        )
        for code in codes:
            self.labels.extend((place, code))
        work = album and labels.work_of(copy.title)
        return (
            *(copy.id, copy.id if copy.recording == copy.id else copy.recording),
            *(copy.playable, not copy.root.startswith(_SERVER)),
            *(by_genre or labels.is_festive(copy.title), by_album),
            *(artist, album, genre, _named(labels.version_key(copy.artist, copy.title))),
            digest(f"{album} {work}") if work else 0,
            *(copy.fidelity, copy.disc, copy.number, copy.numbers),
        )

    def _of_album(
        self, artist: str, billed: str, album: str, genre: str, folder: bytes, playable: bool
    ) -> tuple[list[int], bool, bool, int, int, int]:
        """What most tracks of an album have in common."""
        label, where = album and labels.album_label(album, billed), os.fsdecode(folder)
        found = {*labels.of_copy(artist, billed, label, genre)}
        found.add(labels.folder_label(where, playable=playable))
        return (
            [self.codes.setdefault(x, len(self.codes)) for x in sorted(found)],
            labels.is_festive(genre, genre=True),
            labels.is_festive(album or where.rpartition("/")[2]),
            _named(artist and labels.lead_artist(artist)),
            _named(label),
            _named("".join(labels.genre_labels(genre))),
        )


def _named(name: str) -> int:
    return digest(name) if name else 0
