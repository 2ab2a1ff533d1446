import re
import shutil
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from itertools import islice

import pytest
from typer.testing import CliRunner

from tests.build import listen
from undersong import Library, UndersongError
from undersong.app import doctor
from undersong.app.home import Home
from undersong.app.keeping.restoring import restore, trouble
from undersong.cli import app
from undersong.store import backups, journal
from undersong.store.database import Database


def hear(library, names):
    with library.database.write() as db:
        for name in names:
            journal.add_listen(db, library.profile, listen(name, title=f"song {name} " * 20))


def heard(home):
    with Library(home) as library:
        assert not library.database.problems()
        return [x.track for x in library.listens()]


def spoil(path, near):
    """Overwrite the page that holds this text."""
    content = bytearray(path.read_bytes())
    page = content.index(near) // 4096 * 4096
    content[page : page + 4096] = b"\xff" * 4096
    path.write_bytes(content)


@pytest.fixture
def names(home):
    """Of a home's listens, of which the first 300 are in a backup."""
    names = [f"{n:03}" for n in range(400)]
    with Library(home) as library:
        hear(library, names[:300])
        backups.rotate(library.database, date(2026, 1, 1))
        hear(library, names[300:])
    return names


def test_the_last_two_days_and_the_first_of_two_months_are_kept(tmp_path):
    with closing(Database(tmp_path / "library.db")) as database:
        database.back_up("before-anything")
        for day in range(0, 80, 8):
            backups.rotate(database, date(2026, 1, 1) + timedelta(day))
    labels = [x.stem.removeprefix("library-") for x in backups.every(database.path)]
    assert labels == ["2026-02-02", "2026-03-06", "2026-03-14", "before-anything"]


def test_a_clock_that_once_ran_ahead_does_not_end_the_backups(tmp_path):
    with closing(Database(tmp_path / "library.db")) as database:
        for day in date(2099, 1, 1), date(2099, 2, 1), date(2026, 5, 5):
            backups.rotate(database, day)
    assert tmp_path / "backups/library-2026-05-05.db" in backups.every(database.path)


@pytest.mark.usefixtures("names")
def test_a_damaged_store_pushes_no_good_backup_out(home):
    spoil(home / "library.db", b"song 100")
    with Library(home) as library, pytest.raises(UndersongError, match="is damaged"):
        backups.rotate(library.database, date(2026, 1, 2))
    assert [x.name for x in (home / "backups").iterdir()] == ["library-2026-01-01.db"]


@pytest.mark.usefixtures("names")
def test_a_backup_never_takes_the_last_of_the_disk(home, monkeypatch):
    nearly_full = shutil.disk_usage(home)._replace(free=10**8)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: nearly_full)
    with Library(home) as library, pytest.raises(UndersongError, match="no room for a backup"):
        backups.rotate(library.database, date(2026, 1, 2))


def test_a_new_store_in_a_lost_ones_place_pushes_no_backup_out(home, names):
    (home / "library.db").unlink()
    with Library(home) as library:
        hear(library, newer := [f"new {n}" for n in range(500)])
        library.rules.prefer(works=True)
        with pytest.raises(UndersongError, match="holds more than the store"):
            backups.rotate(library.database, date(2026, 1, 2))
        with pytest.raises(UndersongError, match="holds more than the store"):
            library.erase("rules")
    restore(Home(home))
    assert heard(home) == names[:300] + newer
    with Library(home) as library:
        backups.rotate(library.database, date(2026, 1, 2))


@pytest.mark.usefixtures("names")
def test_an_erasure_keeps_the_old_backup_until_its_revision_is_whole(home, monkeypatch):
    def cut_short(database, label):
        raise KeyboardInterrupt

    monkeypatch.setattr(Database, "back_up", cut_short)
    with Library(home) as library, pytest.raises(KeyboardInterrupt):
        library.erase("rules")
    assert backups.best(home / "library.db")


def test_what_lies_between_two_damaged_pages_is_saved(home, names):
    for near in b"song 100", b"song 399":
        spoil(home / "library.db", near)
    restore(Home(home))
    assert heard(home)[:385] == names[:385]  # A page holds about ten.


def test_a_wrong_index_that_the_backup_shares_is_mended(home, names):
    for path in home / "library.db", home / "backups/library-2026-01-01.db":
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("PRAGMA writable_schema = ON")
            query = "UPDATE sqlite_schema SET sql = replace(sql, 'kind,', 'source,') WHERE name = ?"
            db.execute(query, ["events_by_kind"])
    assert "is damaged" in trouble(Home(home), None)
    restore(Home(home))
    assert (trouble(Home(home), None), heard(home)) == (None, names)


def test_restoring_keeps_what_was_heard_since_the_backup(home, names):
    spoil(home / "library.db", b"song 100")
    damaged = (home / "library.db").read_bytes()
    restored = restore(Home(home))
    assert (restored.salvaged, restored.set_aside.read_bytes()) == (100, damaged)
    assert heard(home) == names


def test_a_store_of_which_nothing_can_be_read_comes_back_as_it_was_backed_up(home, names):
    at = Home(home)
    (home / "backups/library-2026-02-02.db").write_text("A newer backup, which is no database.")
    for side_file in home.glob("library.db-*"):
        side_file.unlink()
    (home / "library.db").write_bytes(b"\xff" * 9000)
    assert restore(at).backup.name == "library-2026-01-01.db"
    assert heard(home) == names[:300]


def test_with_no_backup_all_but_the_damaged_page_is_saved(home, names):
    shutil.rmtree(home / "backups")
    spoil(home / "library.db", b"song 100")
    assert restore(Home(home)).backup is None
    saved = heard(home)
    assert saved == [name for name in names if name in saved]
    assert 385 <= len(saved) < 400  # A page holds about ten.


@pytest.mark.parametrize("fate", ["is damaged", "holds less than its backup"])
def test_the_doctor_names_the_backup_and_restores_it(home, names, fate):
    if fate == "is damaged":
        spoil(home / "library.db", b"song 100")
    else:
        (home / "library.db").unlink()
    (finding,) = (x for x in islice(doctor.examine(Home(home)), 3) if not x.ok)
    assert re.search(f"{fate}.*--restore.*library-2026-01-01.db", finding.detail)
    result = CliRunner().invoke(app, ["doctor", "--restore"])
    assert result.exit_code == 0
    assert heard(home) == names[: 400 if fate == "is damaged" else 300]
