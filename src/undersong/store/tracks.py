"""Reading tracks back, with their tags, traits and status."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from math import inf
from pathlib import Path
from sqlite3 import Connection, Cursor
from typing import Any

from undersong.domain.tags import Tags
from undersong.domain.track import Track, assemble
from undersong.names import fold
from undersong.store.analyses import TRAIT_COLUMNS, traits_from
from undersong.store.files import TAG_COLUMNS, absolute
from undersong.store.roots import Branch, branches, condition

# A track is listed at every file that can be reached, and at one only when none can.
_LISTED = """(reachable OR places.track ISNULL OR file = (
    SELECT file FROM places AS other WHERE other.track = places.track
    ORDER BY reachable DESC, file DESC LIMIT 1
))"""
# Few tracks are, so this is far quicker than to look up the traits of each.
_SET_ASIDE = "track IN (SELECT track FROM traits WHERE set_aside NOTNULL)"
# SQLite refuses a condition of a thousand terms, and no track needs so many to be found.
_MOST_WORDS = 100


def search(db: Connection, query: str = "", limit: int = -1, offset: int = 0) -> Iterator[Track]:
    """The tracks that have each of the words in their tags or path, in the order of paths."""
    if query.strip():
        words = fold(query).split()[:_MOST_WORDS]
        return map(_track, _rows(db, _having(words), words, limit, offset))
    # Within one root an index gives the order, so a page does not sort the whole library.
    roots = db.execute("SELECT id FROM roots ORDER BY source, path").fetchall()
    rows = chain.from_iterable(_rows(db, "root = ?", root) for root in roots)
    return map(_track, islice(rows, offset, None if limit < 0 else offset + limit))


def best_matches(db: Connection, query: str, limit: int) -> list[Track]:
    """Of the matches, those whose title begins with the query come first, shortest first."""
    words = fold(query).split()[:_MOST_WORDS]
    order = "instr(words, ?) != 1, length(title), "
    rows = _rows(db, _having(words), [*words, fold(query) + " "], limit, order=order)
    return list(map(_track, rows))


def copies(db: Connection, track: str) -> list[Track]:
    """The track at each of its locations."""
    return _select(db, "places.track = ?", [track])


def encodings(db: Connection, track: str) -> list[Track]:
    """Every track of this one's recording, at each of its locations."""
    same = "SELECT id FROM tracks WHERE recording = (SELECT recording FROM tracks WHERE id = ?)"
    return _select(db, f"places.track IN ({same})", [track])


def in_file(db: Connection, path: Path, size: int, mtime_ns: int) -> list[Track]:
    """The tracks of the file at this path, if a scan has analysed it as it now is."""
    test = """file = (SELECT id FROM files
        WHERE root = ? AND path = ? AND size = ? AND mtime_ns = ? AND settled)"""
    for branch in branches(db, (path.parent,)):
        place = branch.root.id, os.fsencode(branch.prefix + path.name)
        return _select(db, test, [*place, size, mtime_ns])
    return []


def with_reasons(db: Connection, among: Iterable[Branch]) -> list[Track]:
    """The tracks in these branches that failed, were set aside, or have a broken cue sheet."""
    holding = f"""SELECT id FROM files WHERE spoken OR coalesce(failure, note) NOTNULL
        UNION SELECT file FROM locations WHERE {_SET_ASIDE}"""
    remarkable = f"file IN ({holding}) AND (spoken OR coalesce(failure, set_aside, note) NOTNULL)"
    return _select(db, f"{condition(among)} AND reachable AND {remarkable}", [])


def count(db: Connection, among: Iterable[Branch]) -> dict[str, int]:
    """How many tracks in these branches have each status."""
    rows = db.execute(
        f"""SELECT CASE
            WHEN NOT reachable THEN 'offline'
            WHEN failure NOTNULL THEN 'failed'
            WHEN track ISNULL THEN 'pending'
            WHEN spoken OR {_SET_ASIDE} THEN 'set-aside'
            ELSE 'playable' END, count(*)
        FROM places WHERE {_LISTED} AND {condition(among)} GROUP BY 1"""
    )
    return dict(rows)


def _having(words: list[str]) -> str:
    return " AND ".join(["instr(words, ?)"] * len(words)) or "0"


def _select(db: Connection, test: str, values: Sequence[object]) -> list[Track]:
    return list(map(_track, _rows(db, test, values)))


def _rows(
    db: Connection,
    test: str,
    values: Sequence[object],
    limit: int = -1,
    offset: int = 0,
    order: str = "",
) -> Cursor:
    return db.execute(
        f"""SELECT folder, path, start_s, end_s, places.track, recording,
            failure, note, spoken, reachable, {", ".join(TAG_COLUMNS + TRAIT_COLUMNS)}
        FROM places LEFT JOIN tracks ON tracks.id = places.track
            LEFT JOIN traits ON traits.track = places.track
        WHERE {test} AND {_LISTED}
        ORDER BY {order}source, folder, path, start_s LIMIT ? OFFSET ?""",
        [*values, limit, offset],
    )


def _track(row: tuple[Any, ...]) -> Track:
    folder, path, start_s, end_s, track, recording, failure, note, spoken, reachable, *columns = row
    tags, traits = columns[: len(TAG_COLUMNS)], columns[len(TAG_COLUMNS) :]
    return assemble(
        absolute(folder, path),
        Tags(*tags),
        traits_from(traits) if track else None,
        span=(start_s, inf if end_s is None else end_s),
        track_id=track,
        recording=recording,
        failure=failure,
        note=note,
        spoken=spoken,
        reachable=reachable,
    )
