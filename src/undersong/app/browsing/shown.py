"""Artists, albums and tracks as a page shows them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from undersong.app.browsing.index import Index, Table
from undersong.domain.catalog import Rows

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    """Part of a list of `total` things."""

    total: int
    items: list[T]


@dataclass(frozen=True, slots=True)
class ShownArtist:
    id: str
    name: str
    albums: int
    tracks: int
    cover: str
    """The id of a track whose cover stands for them."""


@dataclass(frozen=True, slots=True)
class ShownAlbum:
    id: str
    name: str
    artist: str | None
    artist_id: str | None
    folder: str | None
    """For files that name no album, where they are within the library's folder."""
    year: int | None
    tracks: int
    discs: int
    duration_s: int
    cover: str


@dataclass(frozen=True, slots=True)
class ShownTrack:
    id: str
    name: str
    artist: str | None
    artist_id: str | None
    album: str | None
    album_id: str
    disc: int | None
    number: int | None
    duration_s: float


def page(index: Index, show: Callable[[Index, int], T], rows: Rows, part: slice) -> Page[T]:
    return Page(len(rows), [show(index, row) for row in rows[part].tolist()])


def artist(index: Index, row: int) -> ShownArtist:
    _, name, albums, tracks, face = index.artists[row].item()
    cover = index.tracks["id"][face].decode()
    return ShownArtist(_id(index.artists, row), index.text(name), albums, tracks, cover)


def album(index: Index, row: int) -> ShownAlbum:
    found = index.albums[row]
    tracks = index.tracks[found["first"] :][: found["tracks"]]
    return ShownAlbum(
        id=_id(index.albums, row),
        name=index.text(found["name"]),
        artist=index.text(found["billed"]) or None,
        artist_id=_id(index.artists, found["artist"]) or None,
        folder=None if found["tagged"] else index.text(found["folder"]),
        year=int(found["year"]) or None,
        tracks=len(tracks),
        discs=len(set(np.maximum(tracks["disc"], 1).tolist())),
        duration_s=round(float(tracks["duration_s"].sum())),
        cover=tracks["id"][0].decode(),
    )


def track(index: Index, row: int) -> ShownTrack:
    found = index.tracks[row]
    on = index.albums[found["album"]]
    return ShownTrack(
        id=found["id"].decode(),
        name=index.text(found["name"]),
        artist=index.text(found["billed"]) or None,
        artist_id=_id(index.artists, found["artist"]) or None,
        album=index.text(on["name"]) if on["tagged"] else None,
        album_id=_id(index.albums, found["album"]),
        disc=int(found["disc"]) or None,
        number=int(found["number"]) or None,
        duration_s=round(float(found["duration_s"]), 1),
    )


def _id(table: Table, row: int) -> str:
    return "" if row < 0 else f"{table['key'][row]:016x}"
