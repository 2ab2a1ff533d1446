"""Daily copies of the store, of which a few are kept."""

import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import date
from pathlib import Path

from filelock import FileLock

from undersong.domain.errors import UndersongError
from undersong.store import drafts
from undersong.store.database import Database
from undersong.store.schema.erasures import buried

# The latest days mend a damaged file, and the months a fault that went unnoticed for a while.
_DAYS, _MONTHS = 2, 2
# A backup must never take the last of the room from the journal.
_SPARE_BYTES = 200 * 2**20


def every(store: Path) -> list[Path]:
    """Of the store at this path, which need not open: the daily ones, and those before upgrades."""
    return sorted(store.with_name("backups").glob(f"{store.stem}-*.db"))


def best(store: Path) -> Path | None:
    """The sound one whose journal goes furthest, whatever the clock said."""
    return next(filter(_is_sound, sorted(every(store), key=_rank, reverse=True)), None)


def holds_more(backup: Path, store: sqlite3.Connection) -> bool:
    """Whether the store was deleted or replaced since. Erasing does not make it hold less."""
    with suppress(sqlite3.DatabaseError), closing(_read_only(backup)) as db:
        query = "SELECT profile, id FROM events WHERE batch ISNULL ORDER BY seq DESC LIMIT 1"
        known = f"SELECT 1 FROM events WHERE id = ?2 UNION ALL SELECT 1 WHERE {buried('?1', '?2')}"
        last = db.execute(query).fetchone()
        return _reach(db) > _reach(store) or bool(
            last and not store.execute(known, last).fetchall()
        )
    return False


def rotate(database: Database, today: date) -> None:
    """Make today's, unless there is one. A damaged or lost store pushes no good one out."""
    with _lock(database):
        if str(today) in _daily(database):
            return
        if not _has_room(database):
            raise UndersongError(f"There is no room for a backup in {database.backups}; free some.")
        _vouch_for(database)
        database.back_up(str(today))
        daily = _daily(database)
        # Some are dated ahead if the clock is wrong, or once was. Neither kind may oust the other.
        past = [day for day in daily if day <= str(today)]
        for day in daily.keys() - _worth_keeping(past) - _worth_keeping(list(daily)):
            daily[day].unlink()


def revise(database: Database, change: Callable[[Database], object], today: date) -> None:
    """Change every backup, so that nothing remains of the rows that this deletes.

    One that is damaged, or has no room to be changed in, is deleted, and so is a store that a
    restore has set aside. If that leaves none, a fresh one is made.
    """
    with _lock(database):
        if not (copies := sorted(database.backups.glob(f"{database.path.stem}[-.]*"))):
            return
        _vouch_for(database)
        known = every(database.path)
        for path in copies:  # The oldest first, whose room the rest may need.
            if not (path in known and _has_room(database, copies=2) and _revised(path, change)):
                path.unlink(missing_ok=True)
        if not every(database.path) and _has_room(database):
            database.back_up(str(today))


def _revised(backup: Path, change: Callable[[Database], object]) -> bool:
    """Whole or not at all. It is brought to the present format, and keeps its time."""
    with suppress(UndersongError, sqlite3.DatabaseError), drafts.folder(backup.parent) as folder:
        draft = shutil.copyfile(backup, folder / "draft.db")
        with closing(Database(draft, backed_up=False)) as copy:
            change(copy)
            compact = copy.back_up("revised")
        before = backup.stat()
        os.utime(compact, ns=(before.st_atime_ns, before.st_mtime_ns))
        compact.replace(backup)
        return True
    return False


def _worth_keeping(days: list[str]) -> set[str]:
    first_of_month = {day[:7]: day for day in reversed(days)}
    return {*days[-_DAYS:], *list(first_of_month.values())[:_MONTHS]}


def _lock(database: Database) -> FileLock:
    return FileLock(database.path.with_suffix(".backup.lock"))


def _daily(database: Database) -> dict[str, Path]:
    """By date, oldest first."""
    labelled = {path.stem.partition("-")[2]: path for path in every(database.path)}
    return {label: path for label, path in labelled.items() if label[0].isdigit()}


def _vouch_for(database: Database) -> None:
    """That a copy of it would be as good as the backups that there are."""
    if problems := database.problems():
        raise UndersongError(
            f"{database.path} is damaged ({problems[0]}); `undersong doctor` says how to mend it."
        )
    with database.read() as db:
        fuller = [backup for backup in every(database.path) if holds_more(backup, db)]
    if backup := next(filter(_is_sound, fuller), None):
        raise UndersongError(
            f"{backup} holds more than the store, so the backups stay as they are; "
            "`undersong doctor --restore` brings that back, or else delete them."
        )


def _is_sound(backup: Path) -> bool:
    with suppress(sqlite3.DatabaseError), closing(_read_only(backup)) as db:
        return _reach(db) >= (0, 0) and db.execute("PRAGMA quick_check").fetchone() == ("ok",)
    return False


def _rank(backup: Path) -> tuple[float, ...]:
    with suppress(sqlite3.DatabaseError), closing(_read_only(backup)) as db:
        return *_reach(db), backup.stat().st_mtime
    return ()


def _reach(db: sqlite3.Connection) -> tuple[int, int]:
    """How many events and files a store has ever had. An empty file comes before any."""
    if not db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'sqlite_sequence'").fetchall():
        return -1, -1
    counts = dict(db.execute("SELECT name, seq FROM sqlite_sequence"))
    return counts.get("events", 0), counts.get("files", 0)


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)


def _has_room(database: Database, copies: int = 1) -> bool:
    free = shutil.disk_usage(database.path.parent).free
    return free > copies * database.path.stat().st_size + _SPARE_BYTES
