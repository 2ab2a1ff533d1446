"""What each page of search and browsing holds. `part` says which stretch of its lists."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from undersong.app.browsing.building import sort_name
from undersong.app.browsing.index import Index, Table
from undersong.app.browsing.search import search
from undersong.app.browsing.shown import (
    Page,
    ShownAlbum,
    ShownArtist,
    ShownTrack,
    album,
    artist,
    page,
    track,
)
from undersong.domain.catalog import Mask, Rows
from undersong.domain.errors import UndersongError

Order = Literal["name", "artist", "year", "added"]

# A kind of match goes ahead of a broader one only if its best is better by this much.
_CLEARLY_BETTER = 1.5


@dataclass(frozen=True, slots=True)
class Results:
    artists: Page[ShownArtist]
    albums: Page[ShownAlbum]
    tracks: Page[ShownTrack]
    order: list[str]
    """The three kinds, that of the best match first."""
    exact: bool
    """False if every match takes a typing error."""


@dataclass(frozen=True, slots=True)
class ArtistPage:
    artist: ShownArtist
    albums: Page[ShownAlbum]
    """Oldest first."""
    tracks: Page[ShownTrack]
    """Those that are on the albums of others."""


@dataclass(frozen=True, slots=True)
class AlbumPage:
    album: ShownAlbum
    tracks: Page[ShownTrack]
    """In the order in which it plays."""


def results(index: Index, query: str, part: slice) -> Results:
    found = search(index, query)
    costs = {
        kind: getattr(found, kind).cost + _CLEARLY_BETTER * place
        for place, kind in enumerate(["artists", "albums", "tracks"])
    }
    return Results(
        page(index, artist, found.artists.rows, part),
        page(index, album, found.albums.rows, part),
        page(index, track, found.tracks.rows, part),
        sorted(costs, key=costs.__getitem__),
        exact=not found.slips,
    )


def artists(index: Index, start: str, part: slice) -> Page[ShownArtist]:
    """From the first whose name is not before `start`."""
    rows = np.arange(len(index.artists))
    return page(index, artist, _from(index, index.artists["name"], rows, start), part)


def albums(index: Index, order: Order, start: str, part: slice) -> Page[ShownAlbum]:
    """By date, the newest come first. By name, it begins at `start` as for `artists`."""
    table = index.albums
    match order:
        case "name":
            rows = _from(index, table["name"], np.arange(len(table)), start)
        case "artist":
            # Unsigned, the -1 of an album without an artist comes last.
            rows = np.lexsort((table["year"], table["artist"].astype(np.uint32)))
            rows = _from(index, np.r_[index.artists["name"], 0][table["artist"]], rows, start)
        case _:
            rows = np.argsort(-table[order], kind="stable")
    return page(index, album, rows, part)


def of_artist(index: Index, key: str, part: slice) -> ArtistPage:
    row = _row(index.artists, key, "artist")
    own = index.albums["artist"] == row
    rows = np.flatnonzero(own)
    rows = rows[index.albums["year"][rows].argsort(kind="stable")]
    elsewhere = np.flatnonzero((index.tracks["artist"] == row) & ~own[index.tracks["album"]])
    return ArtistPage(
        artist(index, row), page(index, album, rows, part), page(index, track, elsewhere, part)
    )


def tracks_of_artist(index: Index, key: str, part: slice) -> Page[ShownTrack]:
    """All of them, album by album from the oldest."""
    row = _row(index.artists, key, "artist")
    albums, billed = index.tracks["album"], index.albums["artist"] == row
    rows = np.flatnonzero((index.tracks["artist"] == row) | billed[albums])
    return page(index, track, rows[index.albums["year"][albums[rows]].argsort(kind="stable")], part)


def of_album(index: Index, key: str, part: slice) -> AlbumPage:
    row = _row(index.albums, key, "album")
    rows = index.albums["first"][row] + np.arange(index.albums["tracks"][row])
    return AlbumPage(album(index, row), page(index, track, rows, part))


def row_of_track(index: Index, track_id: str) -> int:
    """Its own, or else that of the copy which is shown for it."""
    wanted = track_id.encode(errors="replace")
    found = index.tracks["id"] == wanted
    if not found.any():
        found[index.spares["track"][index.spares["id"] == wanted]] = True
    return _first(found, "track")


def _from(index: Index, names: NDArray[Any], rows: Rows, start: str) -> Rows:
    def name(place: int) -> str:
        return sort_name(index.text(names[rows[place]]))

    return rows[bisect_left(range(len(rows)), sort_name(start), key=name) :] if start else rows


def _row(table: Table, key: str, what: str) -> int:
    return _first(table["key"] == np.uint64(int(key, 16)), what)


def _first(matches: Mask, what: str) -> int:
    if not matches.any():
        raise UndersongError(f"That {what} is not in the library now; search for it again.")
    return int(matches.argmax())
