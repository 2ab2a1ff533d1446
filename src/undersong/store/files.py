"""The files under each root, the tracks located in them, and how far a scan has got with each."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from math import inf
from sqlite3 import Connection

from undersong.domain.sound import Span
from undersong.domain.tags import Tags
from undersong.names import fold
from undersong.store.roots import Branch, Root, condition

TAG_COLUMNS = tuple(field.name for field in fields(Tags))

Stamp = tuple[int, int, int]
"""A file's size and time of change, and a number that stands for the cue sheets beside it."""


@dataclass(slots=True)
class File:
    id: int
    path: str
    """From the root, with forward slashes."""
    stamp: Stamp
    present: bool = True
    album: str | None = None
    opening: str | None = None
    """None until the tags of the file as it now is have been read."""
    settled: bool = False
    """Whether its audio has been matched to analysed tracks, or found to be bad."""
    families: str | None = None
    """The descriptor families of its tracks' analysis, if it has one."""


def under(db: Connection, branch: Branch) -> dict[str, File]:
    return _where(db, condition([branch]))


def at(db: Connection, root: Root, paths: Sequence[str]) -> dict[str, File]:
    """Those of some thousands of paths that are known."""
    test = f"root = ? AND path IN ({', '.join('?' * len(paths))})"
    return _where(db, test, [root.id, *map(os.fsencode, paths)])


def numbers(db: Connection, branch: Branch, *, directly: bool = False) -> set[int]:
    """The ids of the files in the branch, or only of those that are in no folder below it."""
    test = f"NOT instr(substr(path, {len(os.fsencode(branch.prefix)) + 1}), x'2f')"
    query = f"SELECT id FROM files WHERE {condition([branch])} AND {test if directly else 1}"
    return {number for (number,) in db.execute(query)}


def numbered(db: Connection, ids: Iterable[int]) -> list[File]:
    test = "files.id IN (SELECT value FROM json_each(?))"
    return list(_where(db, test, [json.dumps(list(ids))]).values())


def _where(db: Connection, test: str, values: Sequence[object] = ()) -> dict[str, File]:
    rows = db.execute(
        f"""SELECT files.id, path, size, mtime_ns, sheets, present, album, files.opening, settled,
            families
        FROM files JOIN locations ON file = files.id LEFT JOIN tracks ON tracks.id = track
        WHERE {test}""",
        values,
    )
    found = (File(row[0], os.fsdecode(row[1]), row[2:5], *row[5:]) for row in rows)
    return {file.path: file for file in found}


def put(db: Connection, root: Root, path: str, stamp: Stamp) -> File:
    """Note a new or changed file. A changed one plays as before until it has been read again."""
    (number,) = db.execute(
        """INSERT INTO files (root, path, size, mtime_ns, sheets) VALUES (?, ?, ?, ?, ?)
        ON CONFLICT (root, path) DO UPDATE SET
            size = excluded.size, mtime_ns = excluded.mtime_ns, sheets = excluded.sheets,
            present = 1, opening = NULL, settled = 0, failure = NULL
        RETURNING id""",
        [root.id, os.fsencode(path), *stamp],
    ).fetchone()
    db.execute(
        """INSERT INTO locations (file, words) SELECT :file, :words
        WHERE NOT EXISTS (SELECT 1 FROM locations WHERE file = :file)""",
        {"file": number, "words": fold(path)},
    )
    return File(number, path, stamp)


def label(
    db: Connection, file: File, parts: Mapping[Span, Tags], *, spoken: bool, note: str | None
) -> None:
    """Store the file's `opening` and what it says of itself. An unchanged span keeps its track."""
    updated = db.execute(
        "UPDATE files SET opening = ?, spoken = ?, note = ?, failure = NULL WHERE id = ?",
        [file.opening, spoken, note, file.id],
    )
    if not updated.rowcount:
        return  # Its folder was forgotten meanwhile.
    gone = db.execute(
        "DELETE FROM locations WHERE file = ? RETURNING start_s, end_s, track", [file.id]
    )
    earlier = {(start_s, inf if end_s is None else end_s): track for start_s, end_s, track in gone}
    for (start_s, end_s), tags in parts.items():
        names = tags.title, tags.artist, tags.album, tags.album_artist, tags.composer, tags.genre
        values = {name: getattr(tags, name) for name in TAG_COLUMNS} | {
            "file": file.id,
            "start_s": start_s,
            "end_s": None if end_s == inf else end_s,
            "track": earlier.get((start_s, end_s)),
            "words": fold(" ".join(filter(None, [*names, file.path]))),
        }
        db.execute(
            f"INSERT INTO locations ({', '.join(values)}) VALUES (:{', :'.join(values)})", values
        )


def spans(db: Connection, file: File) -> list[Span]:
    rows = db.execute("SELECT start_s, end_s FROM locations WHERE file = ? ORDER BY 1", [file.id])
    return [(start_s, inf if end_s is None else end_s) for start_s, end_s in rows]


def settle(db: Connection, file: File, tracks: Iterable[str]) -> None:
    """Give each of the file's `spans` its track."""
    db.execute("UPDATE files SET settled = 1, failure = NULL WHERE id = ?", [file.id])
    db.executemany(
        "UPDATE locations SET track = ? WHERE file = ? AND start_s = ?",
        [(track, file.id, span[0]) for track, span in zip(tracks, spans(db, file), strict=False)],
    )


def fail(db: Connection, file: File, failure: str) -> None:
    db.execute("UPDATE files SET settled = 1, failure = ? WHERE id = ?", [failure, file.id])
    db.execute("UPDATE locations SET track = NULL WHERE file = ?", [file.id])


def fail_for_now(db: Connection, file: File, failure: str) -> bool:
    """It is tried again by the next scan. False if it has a track, which is left to play."""
    updated = db.execute(
        """UPDATE files SET failure = ? WHERE id = ?
        AND NOT EXISTS (SELECT 1 FROM locations WHERE file = files.id AND track NOTNULL)""",
        [failure, file.id],
    )
    return updated.rowcount > 0


def restamp(db: Connection, file: File) -> None:
    """Store its `stamp`, and whether it is still `settled`."""
    db.execute(
        "UPDATE files SET size = ?, mtime_ns = ?, sheets = ?, settled = ? WHERE id = ?",
        [*file.stamp, file.settled, file.id],
    )


def move(db: Connection, file: File, path: str) -> None:
    db.execute("UPDATE files SET path = ? WHERE id = ?", [os.fsencode(path), file.id])
    db.execute(
        "UPDATE locations SET words = replace(words, ?, ?) WHERE file = ?",
        [fold(file.path), fold(path), file.id],
    )
    file.path = path


def set_present(db: Connection, files: Iterable[File], present: bool) -> None:
    db.executemany("UPDATE files SET present = ? WHERE id = ?", [(present, x.id) for x in files])


def set_missing(db: Connection, track: str, path: str) -> None:
    """Note that one of a track's files was not there when it was wanted."""
    rows = db.execute("SELECT file, folder, path FROM places WHERE track = ?", [track]).fetchall()
    for number, folder, relative in rows:
        if absolute(folder, relative) == path:
            db.execute("UPDATE files SET present = 0 WHERE id = ?", [number])


def drop(db: Connection, files: Iterable[File]) -> None:
    db.executemany("DELETE FROM files WHERE id = ?", [(x.id,) for x in files])


def drop_vacated(db: Connection) -> None:
    """Forget each missing file, unless it is the last trace of some track.

    A server's is kept too, since to know it again would take a download.
    """
    db.execute(
        """DELETE FROM files WHERE NOT present AND NOT EXISTS (
            SELECT 1 FROM locations WHERE file = files.id AND track NOTNULL AND (
                root IN (SELECT id FROM roots WHERE source != 'local') OR NOT EXISTS
                    (SELECT 1 FROM places WHERE places.track = locations.track AND reachable)
            )
        )"""
    )


def absolute(folder: bytes, path: bytes) -> str:
    """Joined without pathlib, which would take most of the time of listing a library."""
    # A server's path may begin with "C:", for which `join` on Windows would drop the folder.
    return os.fsdecode(os.path.normpath(os.path.join(folder, b"") + path))  # noqa: PTH118
