"""Reading what a catalog is made of: every analysed track, at each of its locations."""

from collections.abc import Iterator
from sqlite3 import Connection
from typing import NamedTuple

from undersong.store.analyses import VECTORS

_TRAITS = (
    *("duration_s", "loudness_lufs", "surge_lu", "bpm", "valence", "arousal", "energy"),
    *("danceability", "acousticness", "instrumentalness", "speechiness"),
)
NUMBERS = {name: name for name in (*_TRAITS, "year")} | {
    "start_s": "json_extract(audible, '$[0]')",
    "end_s": "json_extract(audible, '$[1]')",
    "first_chorus_end_s": "json_extract(choruses, '$[0][1]')",
}


class Copy(NamedTuple):
    playable: bool
    fidelity: float
    id: str
    recording: str
    artist: str
    """Empty if there is none, as are the other texts."""
    album_artist: str
    title: str
    album: str
    genre: str
    disc: int
    number: int
    path: bytes
    """Within the root."""
    root: bytes
    """Empty for a track that is nowhere any more."""
    numbers: tuple[float | None, ...]
    vectors: tuple[bytes, ...]


def every_copy(db: Connection, traits_version: int, wanted: str) -> Iterator[Copy]:
    """In the order of paths. `wanted` is the SQL that holds for the files which may be played."""
    select = f"""SELECT coalesce(present AND {wanted} AND NOT spoken AND set_aside ISNULL, 0),
        fidelity, tracks.id, recording, coalesce(artist, ''), coalesce(album_artist, artist, ''),
        coalesce(title, ''), coalesce(album, ''), coalesce(genre, ''),
        coalesce(disc, 0), coalesce(number, 0), coalesce(path, x''),
        {", ".join([*NUMBERS.values(), *VECTORS])}"""
    nowhere = """FROM tracks LEFT JOIN locations ON locations.track = tracks.id
        LEFT JOIN files ON files.id = file LEFT JOIN traits ON traits.track = tracks.id
        WHERE +version = ?
            AND tracks.id IN (SELECT id FROM tracks EXCEPT SELECT track FROM locations)"""
    under = """FROM files CROSS JOIN locations ON file = files.id
        CROSS JOIN traits USING (track) CROSS JOIN tracks ON tracks.id = track
        WHERE version = ? AND root = {} ORDER BY path, start_s"""
    roots = db.execute("SELECT id, path FROM roots ORDER BY path").fetchall()
    numbers, vectors = Copy._fields.index("root"), -len(VECTORS)
    for rest, root in (nowhere, b""), *((under.format(n), path) for n, path in roots):
        for row in db.execute(f"{select} {rest}", [traits_version]):
            yield Copy._make((*row[:numbers], root, row[numbers:vectors], row[vectors:]))
