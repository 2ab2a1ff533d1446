"""Erasing events for good: `erase` within a transaction, and `scrub` once it is committed."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from undersong.domain.errors import UndersongError
from undersong.store.database import Database


def erase(db: sqlite3.Connection, profile: str, where: str, values: Sequence[object] = ()) -> int:
    """Delete the profile's events that meet an SQL condition, and count them.

    Each leaves a tombstone, and a later insert of the same id does nothing.
    """
    db.execute("PRAGMA secure_delete = ON")
    chosen, given = f"FROM events WHERE profile = ? AND ({where})", [profile, *values]
    db.execute(f"INSERT INTO tombstones SELECT id {chosen}", given)
    return db.execute(f"DELETE {chosen}", given).rowcount


def scrub(database: Database) -> None:
    """Take the text of all erased events out of the file, its log and its backups.

    It can be repeated, which finishes an erasure that was cut short.
    """
    with database.read() as db:
        erased = db.execute("SELECT id FROM tombstones").fetchall()
        _rewrite(db, database.path)
    for backup in sorted(database.path.with_name("backups").glob("*.db")):
        try:
            _scrub_backup(backup, erased)
        except sqlite3.Error as error:
            raise UndersongError(
                f"The backup {backup} could not be cleared of what was erased; delete it."
            ) from error


def _scrub_backup(path: Path, erased: list[tuple[str]]) -> None:
    with closing(sqlite3.connect(path)) as db:
        if db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'events'").fetchone():
            db.executemany("DELETE FROM events WHERE id = ?", erased)
            _rewrite(db, path)


def _rewrite(db: sqlite3.Connection, path: Path) -> None:
    """A page that once split may keep stale copies of rows, which no delete overwrites."""
    db.commit()
    db.execute("VACUUM")
    busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if busy:
        raise UndersongError(
            f"Another program is reading {path}, so traces remain; close it and erase again."
        )
