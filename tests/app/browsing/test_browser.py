"""The index of a real store, as the library changes."""

from contextlib import closing

import pytest

from benchmarks.generate import generate
from tests.waiting import until
from undersong import Library
from undersong.app.browsing import browser, forgiving
from undersong.app.browsing.browser import Browser
from undersong.app.workers import Workers


@pytest.fixture
def library(scanned_home):
    with Library() as library:
        yield library


def lose_all_but(library, files):
    with library.database.write() as db:
        db.execute("UPDATE files SET present = id <= ?", [files])


def test_a_small_librarys_index_is_never_behind(library):
    found = Browser(library.database)
    assert len(found.index.tracks) == 12
    lose_all_but(library, 5)
    assert len(found.index.tracks) == 5


def test_a_large_library_answers_from_the_last_runs_index_while_a_worker_makes_the_next(home):
    generate(home, 520, 0)
    with Library() as library:
        browser.load(library.database)
        lose_all_but(library, 510)
        with closing(found := Browser(library.database)):
            assert len(found.index.tracks) == 520
            found.start()
            until(lambda: len(found.index.tracks) == 510)


def test_an_index_is_made_though_no_worker_can_start(library, monkeypatch):
    def fail(*_, **__):
        raise BlockingIOError

    monkeypatch.setattr(browser, "_FEW", 1)
    monkeypatch.setattr(Workers, "submit", fail)
    assert len(Browser(library.database).index.tracks) == 12


def test_a_command_forgives_only_when_nothing_matches(library):
    track = max(library.tracks(), key=lambda x: len(x.title))
    slipped = track.title[1] + track.title[0] + track.title[2:]
    assert list(forgiving.matching(library.database, slipped)) == [track]
    assert list(forgiving.matching(library.database, track.title)) == [track]
    assert list(forgiving.matching(library.database, "qqqqqq")) == []
