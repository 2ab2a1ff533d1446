"""Loading the catalog."""

from collections.abc import Hashable, Sequence
from functools import cache
from sqlite3 import Connection

import numpy as np

from undersong.domain.catalog import Catalog, Column, Rows
from undersong.names import fold


def revision(db: Connection) -> int:
    """A number that has grown if the catalog may have changed."""
    return int(db.execute("SELECT n FROM revision").fetchone()[0])


def load(db: Connection, traits_version: int) -> Catalog:
    """Every track with traits of this version, in the order of ids, so that a seed is enough."""
    # Beside max(), SQLite takes the bare columns from the row that has the maximum.
    rows = db.execute(
        """SELECT track, coalesce(max(reachable), 0) AND set_aside ISNULL,
            artist, album_artist, album, genre, speechiness, surge_lu,
            json_extract(audible, '$[0]'), json_extract(audible, '$[1]'),
            json_extract(choruses, '$[0][1]'), timbre, embedding
        FROM traits LEFT JOIN places USING (track)
        WHERE version = ? GROUP BY track ORDER BY track""",
        [traits_version],
    ).fetchall()
    ids, playable, artists, album_artists, albums, genres, speechiness, surge, *rest = (
        zip(*rows, strict=True) if rows else [()] * 13
    )
    starts, ends, chorus_ends, timbre, embedding = rest
    key = cache(fold)
    return Catalog(
        ids=ids,
        row_of={track: row for row, track in enumerate(ids)},
        playable=np.array(playable, bool),
        artist=_groups([artist and key(artist) for artist in artists]),
        album=_groups(
            [
                album and (key(album_artist or artist or ""), key(album))
                for artist, album_artist, album in zip(artists, album_artists, albums, strict=True)
            ]
        ),
        genre=_groups([genre and key(genre) for genre in genres]),
        speechiness=np.array(speechiness, np.float32),
        surge_lu=np.array(surge, np.float32),
        audible=np.array([starts, ends], np.float32).T,
        first_chorus_end_s=np.array(chorus_ends, np.float32),
        timbre=_matrix(timbre),
        embedding=_matrix(embedding),
    )


def _groups(keys: Sequence[Hashable]) -> Rows:
    """For each row, the first row with the same key. One with no key is a group by itself."""
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(k, row) if k else row for row, k in enumerate(keys)], np.intp)


def _matrix(vectors: Sequence[bytes]) -> Column:
    return np.frombuffer(b"".join(vectors), np.float32).reshape(len(vectors), -1 if vectors else 0)
