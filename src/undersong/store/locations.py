"""The files under each root, and how far a scan has got with each."""

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from sqlite3 import Connection

from undersong.domain.tags import Tags
from undersong.names import fold
from undersong.store.roots import Root

TAG_COLUMNS = tuple(field.name for field in fields(Tags))
_SET_TAGS = ", ".join(f"{column} = :{column}" for column in TAG_COLUMNS)


@dataclass(slots=True)
class Location:
    id: int
    path: str
    """From the root, with forward slashes."""
    size: int
    mtime_ns: int
    present: bool = True
    album: str | None = None
    opening: str | None = None
    """None until the tags of the file as it now is have been read."""
    settled: bool = False
    """Whether its audio has been matched to an analysed track, or found to be bad."""
    families: str | None = None
    """The descriptor families of its track's analysis, if it has one."""


def under(db: Connection, root: Root) -> dict[str, Location]:
    rows = db.execute(
        """SELECT locations.id, path, size, mtime_ns, present, album, locations.opening, settled,
            families
        FROM locations LEFT JOIN tracks ON tracks.id = track WHERE root = ?""",
        [root.id],
    )
    found = (Location(number, os.fsdecode(path), *rest) for number, path, *rest in rows)
    return {location.path: location for location in found}


def put(db: Connection, root: Root, path: str, size: int, mtime_ns: int) -> Location:
    """Note a new or changed file. A changed one plays as before until it has been read again."""
    (number,) = db.execute(
        """INSERT INTO locations (root, path, size, mtime_ns, words) VALUES (?, ?, ?, ?, ?)
        ON CONFLICT (root, path) DO UPDATE SET
            size = excluded.size, mtime_ns = excluded.mtime_ns,
            present = 1, opening = NULL, settled = 0, failure = NULL
        RETURNING id""",
        [root.id, os.fsencode(path), size, mtime_ns, fold(path)],
    ).fetchone()
    return Location(number, path, size, mtime_ns)


def set_tags(db: Connection, location: Location, tags: Tags, opening: str) -> None:
    names = tags.title, tags.artist, tags.album, tags.album_artist, tags.composer, tags.genre
    words = fold(" ".join(filter(None, [*names, location.path])))
    db.execute(
        f"UPDATE locations SET {_SET_TAGS}, words = :words, opening = :opening WHERE id = :id",
        {**asdict(tags), "words": words, "opening": opening, "id": location.id},
    )


def settle(
    db: Connection, location: Location, *, track: str | None = None, failure: str | None = None
) -> None:
    db.execute(
        "UPDATE locations SET settled = 1, track = ?, failure = ? WHERE id = ?",
        [track, failure, location.id],
    )


def set_present(db: Connection, locations: Iterable[Location], present: bool) -> None:
    db.executemany(
        "UPDATE locations SET present = ? WHERE id = ?", [(present, x.id) for x in locations]
    )


def set_missing(db: Connection, track: str, path: str) -> None:
    """Note that one of a track's files was not there when it was wanted."""
    rows = db.execute(
        """SELECT locations.id, roots.path, locations.path
        FROM locations JOIN roots ON roots.id = root WHERE track = ?""",
        [track],
    ).fetchall()
    for number, folder, relative in rows:
        if absolute(folder, relative) == path:
            db.execute("UPDATE locations SET present = 0 WHERE id = ?", [number])


def drop(db: Connection, locations: Iterable[Location]) -> None:
    db.executemany("DELETE FROM locations WHERE id = ?", [(x.id,) for x in locations])


def drop_vacated(db: Connection) -> None:
    """Forget missing files that never were a track, or whose track has moved."""
    db.execute(
        """DELETE FROM locations WHERE NOT present AND (track IS NULL OR EXISTS (
            SELECT 1 FROM places WHERE places.track = locations.track AND reachable
        ))"""
    )


def absolute(folder: bytes, path: bytes) -> str:
    """Joined without pathlib, which would take most of the time of listing a library."""
    return os.fsdecode(os.path.normpath(os.path.join(folder, path)))  # noqa: PTH118
