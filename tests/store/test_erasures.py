import sqlite3
from contextlib import closing
from datetime import date

import pytest

from tests.build import NOON, listen
from undersong.app.keeping import daily
from undersong.domain.place import Place
from undersong.store import backups, erasures, imports, journal
from undersong.store.database import Database
from undersong.store.weather import cache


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
        return erasures.erase(db, "me", "title = ? OR title = 'yours'", [title])


def holding(text, folder):
    return [x for x in folder.rglob("*") if x.is_file() and text in x.read_bytes()]


def query(path, statement):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(statement).fetchall()


def titles(path):
    return dict(query(path, "SELECT title, count(*) FROM events GROUP BY title"))


def test_erased_text_is_in_no_file_and_all_else_stays(database, tmp_path):
    backups.rotate(database, date(2020, 1, 1))
    database.back_up("before-anything")
    (tmp_path / "backups" / "library.replaced-1").write_text("not a database, but a secret")
    assert erase(database, "secret") == 200
    erasures.scrub(database)
    assert not holding(b"secret", tmp_path)
    daily_one, before_upgrade = backups.every(database.path)
    for path in database.path, daily_one, before_upgrade:
        assert titles(path) == {"plain": 200, "yours": 1}
        assert query(path, "SELECT count(*) FROM tombstones") == [(200,)]


def test_a_backup_keeps_what_others_have_lost_and_nothing_that_the_eraser_has(database, tmp_path):
    with database.write() as db:  # A store that has lost a backup's last event is not trusted.
        journal.add_listen(db, "me", listen(400, title="plain"))
    backups.rotate(database, date(2020, 1, 1))
    with database.write() as db:
        db.execute("INSERT INTO publications VALUES ('me', 'a', 'secret', '[]', NULL)")
        db.execute("INSERT INTO publications VALUES ('you', 'a', 'hers', '[]', NULL)")
        cache.note_forecast(db, Place.near(51.5, -0.1), NOON, {})
        journal.add_listen(db, "you", listen(1, title="latest"))
    backups.rotate(database, date(2020, 1, 2))
    with database.write() as db:  # As by a fault, which leaves no tombstones.
        db.execute("DELETE FROM events WHERE title = 'yours' OR title = 'secret' AND seq < 99")
        db.execute("UPDATE publications SET ordered = 'changed'")
        cache.keep_only(db, [])
        journal.add_listen(db, "you", listen(2, title="since"))
    erase(database, "secret")
    erasures.scrub(database)
    assert not holding(b"secret", tmp_path)
    older, newer = backups.every(database.path)
    assert titles(older) == {"plain": 201, "yours": 1}
    assert query(newer, "SELECT ordered FROM publications") == [("hers",)]
    assert query(newer, "SELECT * FROM weather_forecasts") == []


def test_a_backup_that_cannot_be_revised_gives_way_to_a_fresh_one(database, tmp_path):
    database.back_up("2020-01-01").write_text("damaged, and secret")
    erase(database, "secret")
    erasures.scrub(database)
    assert not holding(b"secret", tmp_path)
    assert list(map(titles, backups.every(database.path))) == [{"plain": 200, "yours": 1}]


def test_an_erasure_during_a_scrub_is_still_owed_after_it(database, monkeypatch):
    erase(database, "secret")
    monkeypatch.setattr(backups, "revise", lambda *_: erase(database, "plain"))
    erasures.scrub(database)
    with database.read() as db:
        assert erasures.cut_short(db)


def test_an_erasure_that_was_cut_short_is_finished_with_the_next_backup(database, tmp_path):
    backups.rotate(database, date(2020, 1, 1))
    erase(database, "secret")
    assert holding(b"secret", tmp_path)
    daily.look_after(database)
    assert not holding(b"secret", tmp_path)


def test_an_erased_event_cannot_be_inserted_again(database):
    with database.read() as db:
        rows = db.execute("SELECT * FROM events WHERE title = 'secret'").fetchall()
    erase(database, "secret")
    with database.write() as db:
        db.executemany(f"INSERT INTO events VALUES ({', '.join('?' * len(rows[0]))})", rows)
        assert len(journal.listens(db, "me")) == 200


def test_nothing_that_stays_tells_when_an_erased_listen_was(database):
    play = imports.Event("spotify", "play", 1.7e9, {}, title="secret")
    imports.add(database, "me", [play], file="a.json", kind="history", at=NOON)
    with database.write() as db:
        pressed, *_, played = (
            x for (x,) in db.execute("SELECT id FROM events WHERE title = 'secret'")
        )
        assert journal.undo(db, "me", pressed, NOON)
    erase(database, "secret")
    with database.read() as db:
        assert not db.execute("SELECT 1 FROM events WHERE kind = 'undo'").fetchall()
        assert not db.execute(
            "SELECT 1 FROM tombstones WHERE id LIKE ?", [f"{played[:10]}%"]
        ).fetchall()
