"""Opening the file, bringing it up to date, and transactions on it from any thread."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from filelock import FileLock

from undersong.domain.errors import UndersongError
from undersong.store import drafts
from undersong.store.schema import MIGRATIONS, Migration

_OLDEST_SQLITE = 3, 35  # The first with RETURNING.
_BUSY_TIMEOUT_S = 30
# A transaction of this many rows takes about a tenth of a second. SQLite keeps no queue of
# writers: one that waits tries again every 25 ms at first, so the pause is a little longer.
_ROWS_AT_ONCE, _PAUSE_S = 12_000, 0.03
# Or the log would keep the size of the largest transaction for as long as a server runs.
_LOG_BYTES = 64 * 2**20
# The most that a connection keeps of the file. Ids are random, so a long transaction changes pages
# all over an index, and would write each to the log many times.
_READING_KIB, _WRITING_KIB = 2000, 400_000

_UNWRITABLE = "{path} cannot be opened for writing; check who owns it, or use another --home."
_DAMAGED = "{path} is damaged; `undersong doctor` says how to mend it."
_FAILURES = {
    sqlite3.SQLITE_FULL: "The disk that holds {path} is full; free some space and try again.",
    sqlite3.SQLITE_IOERR: "{path} could not be written or read; check that its disk is not full.",
    sqlite3.SQLITE_BUSY: "Another program is holding {path}; close it and try again.",
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


class Database:
    """Each transaction borrows a connection of its own, so a long read delays no write."""

    def __init__(
        self, path: Path, migrations: Sequence[Migration] = MIGRATIONS, *, backed_up: bool = True
    ) -> None:
        """Unless it is `backed_up`, no copy is made before a migration."""
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise UndersongError(
                f"This Python has SQLite {sqlite3.sqlite_version}, which is too old; install "
                f"Undersong with one that has {'.'.join(map(str, _OLDEST_SQLITE))} or later."
            )
        self.path, self._backed_up = path, backed_up
        self._idle: list[sqlite3.Connection] = []
        try:
            if self._version(len(migrations)) < len(migrations):
                with FileLock(path.with_suffix(".lock")):
                    self._migrate(migrations)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """One consistent view of the file."""
        with self._borrow() as connection, connection:
            connection.execute(f"PRAGMA cache_size = -{_READING_KIB}")
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing. Without `durable`, a power cut may undo it: fine for a scan's results."""
        with self._borrow() as connection, connection:
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.execute(f"PRAGMA cache_size = -{_WRITING_KIB}")
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def write_in_turns(self, statement: str, rows: Iterable[Sequence[Any]]) -> int:
        """In short transactions, so that no press waits for long. Counts the rows changed."""
        rows, free_since, changed = iter(rows), -_PAUSE_S, 0
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            time.sleep(max(free_since + _PAUSE_S - time.monotonic(), 0))
            with self.write(durable=False) as db:
                changed += db.executemany(statement, some).rowcount
            free_since = time.monotonic()
        return changed

    def empty_log(self) -> bool:
        """Move the whole log into the file. Says whether other programs let it do so in time."""
        deadline = time.monotonic() + _BUSY_TIMEOUT_S
        with self._borrow() as connection:
            # SQLite waits for readers and writers, but not for another checkpoint, which any
            # commit may begin.
            while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                if time.monotonic() > deadline:
                    return False
                time.sleep(_PAUSE_S)
        return True

    def back_up(self, label: str) -> Path:
        """Make a compact copy in `backups`, whole or not at all, while others go on writing."""
        self.backups.mkdir(mode=0o700, exist_ok=True)
        with drafts.folder(self.backups) as folder:
            (draft := folder / "draft").touch(mode=0o600)
            with self._borrow() as connection:
                connection.execute("VACUUM INTO CAST(? AS TEXT)", [os.fsencode(draft)])
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            return draft.replace(self.backups / f"{self.path.stem}-{label}.db")

    @property
    def backups(self) -> Path:
        return self.path.with_name("backups")

    def problems(self) -> list[str]:
        """What SQLite's own check finds wrong with the file."""
        with self.read() as connection:
            return [text for (text,) in connection.execute("PRAGMA quick_check") if text != "ok"]

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _borrow(self) -> Iterator[sqlite3.Connection]:
        try:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = sqlite3.connect(
                    self.path,
                    timeout=_BUSY_TIMEOUT_S,
                    isolation_level=None,
                    check_same_thread=False,
                )
                connection.execute("PRAGMA foreign_keys = ON")
                connection.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES}")
                # On macOS, a plain fsync leaves the data in the drive's own memory.
                connection.execute("PRAGMA fullfsync = ON")
            try:
                yield connection
            finally:
                self._idle.append(connection)
        except sqlite3.Error as error:
            # The low byte of an extended code is its primary code.
            if message := _FAILURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                raise UndersongError(message.format(path=self.path)) from error
            raise

    def _version(self, newest: int) -> int:
        with self.read() as connection:
            version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > newest:
            raise UndersongError(
                f"{self.path} was written by a newer Undersong (format {version}, where this one "
                f"reads up to {newest}); upgrade Undersong to open it."
            )
        return version

    def _migrate(self, migrations: Sequence[Migration]) -> None:
        version = self._version(len(migrations))
        if not (pending := migrations[version:]):
            return  # Another process did it while we waited for the lock.
        with self._borrow() as connection:
            connection.execute("PRAGMA journal_mode = WAL")
        if version and self._backed_up:
            self.back_up(f"before-{pending[0].name}")
        with self.write() as connection:
            for migration in pending:
                for statement in migration.statements:
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(migrations)}")
