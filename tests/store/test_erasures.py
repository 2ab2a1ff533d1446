import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.build import listen
from undersong import UndersongError
from undersong.store import erasures, journal
from undersong.store.database import Database


@pytest.fixture
def database(tmp_path):
    """Enough listens to split pages, of which every other one is secret."""
    with closing(Database(tmp_path / "library.db")) as database:
        with database.write() as db:
            for n in range(400):
                journal.add_listen(db, "me", listen(n, title="secret" if n % 2 else "plain"))
            journal.add_listen(db, "you", listen(0, title="yours"))
        yield database


def erase(database, title):
    with database.write() as db:
        erased = erasures.erase(db, "me", "title = ? OR title = 'yours'", [title])
    erasures.scrub(database)
    return erased


def back_up(database, path):
    path.parent.mkdir(exist_ok=True)
    with database.read() as db, closing(sqlite3.connect(path)) as copy:
        db.backup(copy)


def test_erased_text_is_in_no_file_and_all_else_stays(database, tmp_path):
    back_up(database, tmp_path / "backups" / "before-anything.db")
    assert erase(database, "secret") == 200
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert not [path for path in files if b"secret" in path.read_bytes()]
    for path in database.path, tmp_path / "backups" / "before-anything.db":
        with closing(sqlite3.connect(path)) as db:
            titles = dict(db.execute("SELECT title, count(*) FROM events GROUP BY title"))
        assert titles == {"plain": 200, "yours": 1}


def test_a_merge_cannot_restore_what_was_erased(database):
    with database.read() as db:
        rows = db.execute("SELECT * FROM events WHERE title = 'secret'").fetchall()
    erase(database, "secret")
    with database.write() as db:
        db.executemany(f"INSERT INTO events VALUES ({', '.join('?' * len(rows[0]))})", rows)
        assert len(journal.listens(db, "me")) == 200


def test_a_backup_that_cannot_be_cleared_is_named_and_erasing_again_finishes(database, tmp_path):
    (tmp_path / "backups").mkdir()
    (tmp_path / "backups" / "broken.db").write_text("not a database, but a secret" * 9)
    with pytest.raises(UndersongError, match=r"broken\.db .* delete it"):
        erase(database, "secret")
    shutil.rmtree(tmp_path / "backups")
    assert erase(database, "secret") == 0
