import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest

from undersong import UndersongError
from undersong.store.database import Database
from undersong.store.schema import Migration

FIRST = Migration("notes", ("CREATE TABLE notes (text)", "INSERT INTO notes VALUES ('kept')"))
SECOND = Migration("dates", ("ALTER TABLE notes ADD COLUMN day DEFAULT 7",))


@pytest.fixture
def path(tmp_path):
    Database(tmp_path / "a.db", [FIRST]).close()
    return tmp_path / "a.db"


def notes(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT * FROM notes").fetchall()


def test_a_migration_runs_once_and_after_a_backup(path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: Database(path, [FIRST, SECOND]).close(), range(4)))
    assert notes(path) == [("kept", 7)]
    assert notes(path.parent / "backups" / "a-before-dates.db") == [("kept",)]


def test_a_migration_that_fails_changes_nothing(path):
    with pytest.raises(sqlite3.OperationalError):
        Database(path, [FIRST, SECOND, Migration("broken", ("DELETE FROM notes", "NONSENSE"))])
    assert notes(path) == [("kept",)]


def test_a_newer_format_is_refused_and_left_alone(path):
    Database(path, [FIRST, SECOND]).close()
    before = path.read_bytes()
    with pytest.raises(UndersongError, match=r"newer Undersong.*upgrade"):
        Database(path, [FIRST])
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (path := tmp_path / "a.db").write_text("Dear diary, " * 100)
    with pytest.raises(UndersongError, match=r"a\.db is damaged"):
        Database(path)
    assert path.read_text() == "Dear diary, " * 100


def test_a_full_disk_is_one_sentence_and_loses_nothing(path):
    database = Database(path, [FIRST])
    with database.read() as db:
        db.execute("PRAGMA max_page_count = 2")
    with pytest.raises(UndersongError, match="is full; free some space"), database.write() as db:
        db.execute("UPDATE notes SET text = zeroblob(100000)")
    database.close()
    assert notes(path) == [("kept",)]


def test_a_long_read_does_not_hold_up_a_write(path):
    database = Database(path, [FIRST])
    with database.read() as reader:
        reader.execute("SELECT * FROM notes").fetchall()
        with database.write() as writer:
            writer.execute("DELETE FROM notes")
        assert reader.execute("SELECT * FROM notes").fetchall() == [("kept",)]
    database.close()
    assert notes(path) == []


def leave_behind(reader, database):
    """While it reads what is no longer current, the log cannot be emptied."""
    reader.execute("SELECT * FROM notes").fetchall()
    with database.write() as db:
        db.execute("DELETE FROM notes")


def test_emptying_the_log_waits_for_another_checkpoint(path):
    with closing(Database(path, [FIRST])) as database, ThreadPoolExecutor(2) as pool:
        with database.read() as reader:
            leave_behind(reader, database)
            both = [pool.submit(database.empty_log) for _ in range(2)]
            assert not wait(both, timeout=0.3).done
        assert [x.result() for x in both] == [True, True]
        assert path.with_suffix(".db-wal").stat().st_size == 0


def test_emptying_the_log_gives_up_on_a_reader_that_stays(path, monkeypatch):
    monkeypatch.setattr("undersong.store.database._BUSY_TIMEOUT_S", 0.05)
    with closing(Database(path, [FIRST])) as database, database.read() as reader:
        leave_behind(reader, database)
        assert not database.empty_log()
