"""What a server calls each file of its root, and what its listener has made of it there."""

import os
from sqlite3 import Connection
from typing import NamedTuple

# A track of an album image has no song, since the song is the whole image.
WHOLE = "start_s = 0 AND end_s ISNULL"


class Facts(NamedTuple):
    id: str
    cover: str | None
    plays: int
    played_at: float | None
    starred: bool
    rating: int | None


class Listed(NamedTuple):
    id: str
    size: int
    tags: int
    """A hash of them, which is the last part of its stamp."""
    cover: str | None


def of_root(db: Connection, root: int) -> dict[int, Facts]:
    """By the id of the file."""
    rows = db.execute(
        "SELECT songs.* FROM files JOIN songs ON file = files.id WHERE root = ?", [root]
    )
    return {file: Facts(*facts) for file, *facts in rows}


def put(db: Connection, file: int, facts: Facts) -> None:
    """Unless the file has been forgotten meanwhile."""
    db.execute(
        "INSERT OR REPLACE INTO songs SELECT id, ?, ?, ?, ?, ?, ? FROM files WHERE id = ?",
        [*facts, file],
    )


def at(db: Connection, root: int, path: str) -> Listed | None:
    """The song at this path from the root."""
    found = db.execute(
        """SELECT songs.id, size, sheets, cover FROM files JOIN songs ON file = files.id
        WHERE root = ? AND path = ?""",
        [root, os.fsencode(path)],
    ).fetchone()
    return Listed(*found) if found else None


def tracks(db: Connection, root: int) -> dict[int, str]:
    """The track of each analysed file, by the file's id."""
    rows = db.execute(
        f"""SELECT file, track FROM files CROSS JOIN locations ON file = files.id
        WHERE root = ? AND track NOTNULL AND {WHOLE}""",
        [root],
    )
    return dict(rows)


def path_of(db: Connection, root: int, track: str) -> str | None:
    """Of the server's song for a track: the very track, or else another encoding."""
    query = f"""SELECT files.path FROM tracks AS wanted
        CROSS JOIN tracks USING (recording) CROSS JOIN locations ON track = tracks.id
        CROSS JOIN files ON files.id = locations.file
        WHERE wanted.id = ? AND root = ? AND present AND {WHOLE}
        ORDER BY tracks.id != wanted.id, files.id LIMIT 1"""
    return next((os.fsdecode(path) for (path,) in db.execute(query, [track, root])), None)
