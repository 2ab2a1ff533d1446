"""Reading tracks back, with their tags, traits and status."""

from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Connection
from typing import Any

from undersong.domain.tags import Tags
from undersong.domain.track import Track, assemble
from undersong.names import fold
from undersong.store.analyses import TRAIT_COLUMNS, traits_from
from undersong.store.locations import TAG_COLUMNS, absolute
from undersong.store.roots import Root

# A track is listed at every file that can be reached, and at one only when none can.
_LISTED = """(places.reachable OR places.track IS NULL OR places.id = (
    SELECT id FROM places AS other WHERE other.track = places.track
    ORDER BY reachable DESC, id DESC LIMIT 1
))"""


def search(db: Connection, query: str = "", limit: int = -1, offset: int = 0) -> Iterator[Track]:
    """The tracks that have each of the words in their tags or path, in the order of paths."""
    words = fold(query).split()
    if query.strip() and not words:
        return iter(())
    return _select(db, " AND ".join(["1", *["instr(words, ?)"] * len(words)]), words, limit, offset)


def copies(db: Connection, track: str) -> list[Track]:
    """The track at each of its locations."""
    return list(_select(db, "places.track = ?", [track]))


def left_out(db: Connection, roots: Iterable[Root]) -> list[Track]:
    """The tracks under these roots that failed or were set aside."""
    condition = f"{_under(roots)} AND places.reachable AND coalesce(failure, set_aside) NOTNULL"
    return list(_select(db, condition, []))


def ids_under(db: Connection, roots: Iterable[Root]) -> list[str]:
    """The analysed tracks that can be reached under these roots."""
    rows = db.execute(f"SELECT track FROM places WHERE {_under(roots)} AND reachable")
    return [track for (track,) in rows if track]


def count(db: Connection, roots: Iterable[Root]) -> dict[str, int]:
    """How many tracks under these roots have each status."""
    rows = db.execute(
        f"""SELECT CASE
            WHEN NOT reachable THEN 'offline'
            WHEN failure NOTNULL THEN 'failed'
            WHEN version ISNULL THEN 'pending'
            WHEN set_aside NOTNULL THEN 'set-aside'
            ELSE 'playable' END, count(*)
        FROM places LEFT JOIN traits USING (track)
        WHERE {_LISTED} AND {_under(roots)} GROUP BY 1"""
    )
    return dict(rows)


def _under(roots: Iterable[Root]) -> str:
    return f"root IN ({', '.join(str(root.id) for root in roots)})"


def _select(
    db: Connection, condition: str, values: Sequence[object], limit: int = -1, offset: int = 0
) -> Iterator[Track]:
    rows = db.execute(
        f"""SELECT roots.path, places.path, places.track, recording, failure, places.reachable,
            {", ".join(TAG_COLUMNS + TRAIT_COLUMNS)}
        FROM roots JOIN places ON root = roots.id
            LEFT JOIN tracks ON tracks.id = places.track
            LEFT JOIN traits ON traits.track = places.track
        WHERE {condition} AND {_LISTED}
        ORDER BY roots.source, roots.path, places.path LIMIT ? OFFSET ?""",
        [*values, limit, offset],
    )
    return map(_track, rows)


def _track(row: tuple[Any, ...]) -> Track:
    folder, path, track, recording, failure, reachable, *columns = row
    tags, traits = columns[: len(TAG_COLUMNS)], columns[len(TAG_COLUMNS) :]
    return assemble(
        absolute(folder, path),
        Tags(*tags),
        traits_from(traits) if track else None,
        track_id=track,
        recording=recording,
        failure=failure,
        reachable=reachable,
    )
