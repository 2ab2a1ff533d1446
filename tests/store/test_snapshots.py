import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from datetime import UTC, datetime

import numpy as np
import pytest

from benchmarks.generate import generate
from tests.build import listen
from undersong import Library
from undersong.app import shelf
from undersong.audio import traits
from undersong.domain.listen import Outcome
from undersong.domain.lookup import Lookup
from undersong.store import catalog, history, journal
from undersong.taste import sound


@pytest.fixture
def library(home, monkeypatch):
    for module in catalog, history:
        monkeypatch.setattr(module, "WORTH_KEEPING", 20)
    generate(home, 30, 60)
    with Library(home) as library:
        yield library


def columns(loaded):
    named = {x.name: getattr(loaded, x.name) for x in fields(loaded) if x.init}
    return {name: list(x.table if isinstance(x, Lookup) else x) for name, x in named.items()}


def assert_true_to_the_store(library):
    database = library.database

    def load():
        return columns(shelf.load_catalog(database)), columns(
            shelf.load_history(database, "default")
        )

    cached = load()
    shelf.snapshots(database).drop()
    np.testing.assert_equal(cached, load())


def add(library, track):
    with library.database.write() as db:
        journal.add_listen(db, "default", listen(track, Outcome.SKIPPED))


def test_a_snapshot_is_read_instead_of_the_rows(library, monkeypatch):
    assert_true_to_the_store(library)
    monkeypatch.delattr(catalog, "every_copy")
    monkeypatch.delattr(history, "_in_time_order")
    assert len(shelf.load_catalog(library.database)) == 30
    assert len(shelf.load_history(library.database, "default")) == 60


def test_two_threads_that_want_one_history_build_it_once(library, monkeypatch):
    built, in_time_order = [], history._in_time_order

    def slowly(rows):
        built.append(len(rows))
        time.sleep(0.1)
        return in_time_order(rows)

    monkeypatch.setattr(history, "_in_time_order", slowly)
    with ThreadPoolExecutor() as pool:
        loaded = pool.map(shelf.load_history, [library.database] * 2, ["default"] * 2)
    assert [len(x) for x in loaded] == [60, 60]
    assert built == [60]


def test_a_catalog_in_use_is_shared_until_the_library_changes(library):
    first = shelf.load_catalog(library.database)
    assert shelf.load_catalog(library.database) is first
    with library.database.write() as db:
        db.execute("UPDATE files SET present = 0 WHERE id = 3")
    assert shelf.load_catalog(library.database).playable.sum() == first.playable.sum() - 1


@pytest.mark.parametrize(
    "change",
    [
        "DELETE FROM events WHERE seq = 5",
        "UPDATE files SET present = 0 WHERE id = 3",
        "DELETE FROM locations WHERE file = 3",
    ],
)
def test_no_change_is_hidden_by_a_snapshot(library, change):
    assert_true_to_the_store(library)
    add(library, "later")
    assert_true_to_the_store(library)
    with library.database.write() as db:
        db.execute(change)
    assert_true_to_the_store(library)


@pytest.mark.parametrize("count", [1, 19, 20, 21, 45])
def test_later_listens_follow_the_snapshot_however_many_they_are(library, count):
    first = shelf.load_history(library.database, "default")
    for number in range(count):
        add(library, f"later {number % 7}")
        assert len(shelf.load_history(library.database, "default")) == len(first) + number + 1
    assert_true_to_the_store(library)


def undo(library, newest):
    with library.database.write() as db:
        event, *_ = journal.page(db, "default", before=None, limit=newest)[-1]
        assert journal.undo(db, "default", event, datetime.now(UTC))


@pytest.mark.parametrize("newest", [1, 2, 30])
def test_an_undone_listen_leaves_the_history(library, newest):
    shelf.load_history(library.database, "default")
    add(library, "later")
    undo(library, newest)
    assert len(shelf.load_history(library.database, "default")) == 60
    assert_true_to_the_store(library)


def test_undoing_a_late_press_does_not_read_the_journal_again(library, monkeypatch):
    shelf.load_history(library.database, "default")
    add(library, "later")
    undo(library, 1)
    monkeypatch.delattr(history, "_in_time_order")
    assert "later" not in list(shelf.load_history(library.database, "default").track)


def test_a_store_restored_from_a_copy_does_not_get_the_history_of_the_one_it_replaced(library):
    library.close()
    copy = shutil.copy(library.home.database, library.home.path / "library.copy")
    add(library, "lost")
    assert_true_to_the_store(library)
    library.close()
    shutil.copy(copy, library.home.database)
    add(library, "new")
    assert list(shelf.load_history(library.database, "default").track)[-1] == "new"


def test_an_erasure_spares_the_catalog_and_nothing_else_in_the_cache(library):
    shelf.load_catalog(library.database)
    impersonal = list(library.home.cache.iterdir())
    shelf.load_history(library.database, "default")
    (library.home.cache / "memo.json").touch()
    library.erase("listens")
    assert list(library.home.cache.iterdir()) == impersonal != []


@pytest.mark.parametrize("kept", [0, 0.001, 0.5, 0.999])
def test_a_snapshot_that_was_cut_short_is_built_again(library, kept):
    assert_true_to_the_store(library)
    saved = list(library.home.cache.iterdir())
    assert len(saved) == 2
    for path in saved:
        path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert_true_to_the_store(library)


def test_what_depends_on_no_listener_is_kept_and_shared(library, monkeypatch):
    made = sound.features(shelf.load_catalog(library.database)).copy()
    monkeypatch.delattr(sound, "kernel_features")
    whole = shelf.load_catalog(library.database)
    assert not whole.embedding.flags.owndata  # So it came from the file.
    np.testing.assert_equal(sound.features(whole), made)
    assert sound.features(whole.narrowed(~whole.playable)) is sound.features(whole)


def test_the_latest_catalog_outlasts_a_change_to_the_library_but_not_to_the_traits(library):
    database, stamp = library.database, shelf.revision(library.database).library

    def latest(version):
        with database.read() as db:
            return catalog.latest(db, version, (), shelf.snapshots(database))

    playable = shelf.load_catalog(database).playable.sum()
    with database.write() as db:
        db.execute("UPDATE files SET present = 0 WHERE id = 3")
    built_at, stale = latest(traits.VERSION)
    assert (built_at, stale.playable.sum()) == (stamp, playable)
    assert latest(traits.VERSION + 1) is None
