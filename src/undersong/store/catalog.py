"""Loading the catalog."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import fields
from functools import cache
from operator import itemgetter
from sqlite3 import Connection
from typing import Any

import numpy as np

from undersong.domain.catalog import Catalog, Column, Rows
from undersong.names import fold, songs
from undersong.store import stamps
from undersong.store.roots import Branch, condition
from undersong.store.snapshots import WORTH_KEEPING, Snapshots

_NUMBERS = (
    *("duration_s", "loudness_lufs", "surge_lu", "bpm", "valence", "arousal", "energy"),
    *("danceability", "acousticness", "instrumentalness", "speechiness"),
)
_VECTORS = "archetypes", "timbre", "embedding"
_INDEXES = "row_of", "row_of_song"
_COLUMNS = {
    "playable": "coalesce(present AND {wanted} AND NOT spoken AND set_aside ISNULL, 0)",
    "fidelity": "fidelity",
    "id": "tracks.id",
    "recording": "recording",
    "artist": "artist",
    "album_artist": "coalesce(album_artist, artist, '')",
    "title": "title",
    "album": "album",
    "genre": "genre",
    "start_s": "json_extract(audible, '$[0]')",
    "end_s": "json_extract(audible, '$[1]')",
    "first_chorus_end_s": "json_extract(choruses, '$[0][1]')",
} | {trait: trait for trait in _NUMBERS + _VECTORS}


def load(
    db: Connection, traits_version: int, among: Iterable[Branch], snapshots: Snapshots | None = None
) -> Catalog:
    """Every recording that has traits of this version. Those in the branches are playable."""
    columns = ", ".join(_COLUMNS.values()).format(
        wanted=condition(b for b in among if b.root.reachable)
    )
    key = f"{stamps.read(db).library} {traits_version} {songs.VERSION} {columns}"
    if snapshots and (saved := snapshots.load("catalog", key)):
        return _unpacked(saved)
    catalog = _read(db, traits_version, columns)
    if snapshots and len(catalog) >= WORTH_KEEPING:
        snapshots.save("catalog", key, _packed(catalog))
    return catalog


def _packed(catalog: Catalog) -> dict[str, Any]:
    columns = {x.name: getattr(catalog, x.name) for x in fields(Catalog) if x.init}
    for name in _INDEXES:
        columns[f"{name} rows"] = np.fromiter(columns[name].values(), np.intp)
        columns[name] = list(columns[name])
    return columns


def _unpacked(saved: dict[str, Any]) -> Catalog:
    for name in _INDEXES:
        saved[name] = dict(zip(saved[name], saved.pop(f"{name} rows").tolist(), strict=True))
    saved["ids"] = tuple(saved["ids"])
    return Catalog(**saved)


def _read(db: Connection, traits_version: int, columns: str) -> Catalog:
    copies = db.execute(
        f"""SELECT {columns} FROM traits JOIN tracks ON tracks.id = traits.track
            LEFT JOIN locations USING (track) LEFT JOIN files ON files.id = file
        WHERE version = ?""",
        [traits_version],
    ).fetchall()
    best: dict[str, tuple[Any, ...]] = {}
    for copy in copies:
        if (rival := best.get(copy[3])) is None or copy[:3] > rival[:3]:
            best[copy[3]] = copy
    # In the order of ids and not of scanning, so that a seed gives one list on every machine.
    row_of = {recording: row for row, recording in enumerate(sorted(best))}
    transposed = zip(*map(best.__getitem__, row_of), strict=True) if best else [()] * len(_COLUMNS)
    table = dict(zip(_COLUMNS, transposed, strict=True))

    # Of two recordings of a song, the last written wins: one that can be played, then by id.
    ranked = sorted(copies, key=itemgetter(0, 2))
    row_of_song = songs.song_index((copy[4], copy[6], row_of[copy[3]]) for copy in ranked)

    key = cache(fold)
    albums = zip(table["album_artist"], table["album"], strict=True)
    return Catalog(
        ids=table["id"],
        row_of={copy[2]: row_of[copy[3]] for copy in copies},
        row_of_song=row_of_song,
        playable=np.array(table["playable"], bool),
        artist=_groups([artist and key(artist) for artist in table["artist"]]),
        album=_groups([album and (key(artist), key(album)) for artist, album in albums]),
        genre=_groups([genre and key(genre) for genre in table["genre"]]),
        audible=np.array([table["start_s"], table["end_s"]], np.float32).T,
        first_chorus_end_s=np.array(table["first_chorus_end_s"], np.float32),
        **{trait: np.array(table[trait], np.float32) for trait in _NUMBERS},
        **{trait: _matrix(table[trait]) for trait in _VECTORS},
    )


def _groups(keys: Sequence[Hashable]) -> Rows:
    """For each row, the first row with the same key. One with no key is a group by itself."""
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(k, row) if k else row for row, k in enumerate(keys)], np.intp)


def _matrix(vectors: Sequence[bytes]) -> Column:
    return np.frombuffer(b"".join(vectors), np.float32).reshape(len(vectors), -1 if vectors else 0)
