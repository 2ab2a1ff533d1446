"""Erasing events for good: `erase` within a transaction, and `scrub` once it is committed."""

import os
from collections.abc import Collection, Sequence
from functools import partial
from sqlite3 import Connection

from undersong.domain.clock import local_time
from undersong.domain.errors import UndersongError
from undersong.store import backups, stamps
from undersong.store.database import Database
from undersong.store.schema.erasures import tombstone

# It would tell when the press was that it took back.
_UNDO_OF_NOTHING = """kind = 'undo' AND source = 'session'
    AND NOT EXISTS (SELECT 1 FROM events AS press WHERE press.id = events.batch)"""

# What shows a backup's row to be one that the store still has. Of any other table, none stays.
_KNOWN_BY = {
    "events": "id",
    "publications": "ordered",
    "server_profiles": "root",
    "trainings": "study",
}


def erase(db: Connection, profile: str, where: str, values: Sequence[object] = ()) -> int:
    """Delete the profile's events that meet an SQL condition, and count them.

    Each leaves a tombstone, and a later insert of the same id does nothing.
    """
    db.execute("PRAGMA secure_delete = ON")
    db.execute("INSERT INTO unscrubbed (eraser) VALUES (?)", [profile])
    erased = _bury(db, profile, where, values)
    _bury(db, profile, _UNDO_OF_NOTHING, ())
    return erased


def drop_profile(db: Connection, profile: str) -> None:
    """Delete its rows from every table that has any, so that a new table cannot be overlooked."""
    for table in _personal_tables(db):
        db.execute(f"DELETE FROM {table} WHERE profile = ?", [profile])
    stamps.renew(db, "journal")  # Its own has gone too.


def cut_short(db: Connection) -> bool:
    """Whether an erasure has yet to be scrubbed."""
    return bool(db.execute("SELECT 1 FROM unscrubbed").fetchone())


def scrub(database: Database) -> None:
    """Take the text of all erased events out of the file, its log and its backups."""
    with database.read() as db:
        owed = dict(db.execute("SELECT id, eraser FROM unscrubbed"))
    rewrite(database)
    backups.revise(database, partial(_follow, database, set(owed.values())), local_time().date())
    with database.write() as db:
        db.executemany("DELETE FROM unscrubbed WHERE id = ?", zip(owed))


def rewrite(database: Database) -> None:
    """Leave nothing in the file or its log but the rows that it now has."""
    with database.read() as db:
        db.commit()
        # A page that once split may keep stale copies of rows, which no delete overwrites.
        db.execute("VACUUM")
    if not database.empty_log():
        raise UndersongError(
            f"Another program is reading {database.path}, so traces remain; close it and erase "
            "again."
        )


def _follow(store: Database, erasers: Collection[str], backup: Database) -> None:
    """Leave the backup nothing of these profiles but what the store has now, and all of others.

    Tombstones alone would miss what the store had lost by the time of the erasure.
    """
    with backup.read() as db:  # To begin as a writer would hold up the store's writers too.
        db.execute("ATTACH CAST(? AS TEXT) AS store", [os.fsencode(store.path)])
        for profile in erasers:
            for table in _personal_tables(db):
                chosen = f"FROM main.{table} AS old WHERE +profile = ?1"
                db.execute(f"DELETE {chosen} AND {_gone_from_store(table)}", [profile])
        db.execute("INSERT OR IGNORE INTO main.tombstones SELECT * FROM store.tombstones")
        # The weather is cached for all profiles alike, but tells where one of them has lived.
        for table in "weather_days", "weather_forecasts":
            places = f"SELECT latitude, longitude FROM store.{table}"
            db.execute(f"DELETE FROM main.{table} WHERE (latitude, longitude) NOT IN ({places})")
        db.execute("DELETE FROM main.weather_pasts")
        stamps.renew(db, "journal")


def _gone_from_store(table: str) -> str:
    if (name := _KNOWN_BY.get(table)) is None:
        return "1"
    same = f"SELECT 1 FROM store.{table} AS now WHERE now.{name} = old.{name} AND now.profile = ?1"
    # Nearly every row still has its number, and so is found in order and not at random.
    return f"NOT EXISTS ({same} AND now.rowid = old.rowid) AND NOT EXISTS ({same})"


def _personal_tables(db: Connection) -> list[str]:
    tables = db.execute(
        """SELECT kept.name FROM sqlite_schema AS kept, pragma_table_info(kept.name) AS field
        WHERE kept.type = 'table' AND field.name = 'profile' AND kept.name != 'tombstones'"""
    )
    return [table for (table,) in tables]


def _bury(db: Connection, profile: str, where: str, values: Sequence[object]) -> int:
    chosen, given = f"FROM events WHERE profile = ? AND ({where})", [profile, *values]
    stones = f"SELECT profile, {tombstone('id')} {chosen}"
    db.execute(f"INSERT OR IGNORE INTO tombstones {stones}", given)
    return db.execute(f"DELETE {chosen}", given).rowcount
