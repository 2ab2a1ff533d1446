"""A library that is large enough for a snapshot, whose catalog may therefore be behind."""

import errno
import os
from concurrent.futures import Future, ThreadPoolExecutor

import pytest
from pebble import ProcessExpired

from undersong import Library, UndersongError
from undersong.app import builder, copies, folders
from undersong.app.catalogs import Catalogs
from undersong.app.session import Session
from undersong.app.station import refitter
from undersong.app.station.refitter import Refitter
from undersong.app.workers import Workers
from undersong.mix import events as e
from undersong.store import catalog, roots


class Thread(ThreadPoolExecutor):
    """Stands for the worker, which would not know how low the bar for a snapshot is here."""

    def __init__(self, count, *, background):
        super().__init__(count)

    def submit(self, job, *arguments, timeout_s):
        return super().submit(job, *arguments)


class Killed(Thread):
    def submit(self, job, *arguments, timeout_s):
        (future := Future()).set_exception(ProcessExpired("killed", -9))
        return future


class Unborn(Thread):
    def submit(self, job, *arguments, timeout_s):
        raise OSError(errno.EAGAIN, os.strerror(errno.EAGAIN))


@pytest.fixture
def library(scanned_home, monkeypatch):
    monkeypatch.setattr(catalog, "WORTH_KEEPING", 1)
    monkeypatch.setattr(builder, "Workers", Thread)
    for duty in "_FITTING_DUTY", "_BUILDING_DUTY", "_SILENT_DUTY":
        monkeypatch.setattr(refitter, duty, 0)
    with Library(scanned_home) as library:
        library.catalog()
        yield library


@pytest.fixture
def catalogs(library):
    return Catalogs(library.database)


def opened(library, catalogs, within=()):
    session = Session(library.database, library.profile, None, within, seed=0, catalogs=catalogs)
    session.send(e.OutputClaimed("tab"))
    return session


def change(library, *statements):
    """As a scan would."""
    with library.database.write() as db:
        for statement in statements:
            db.execute(statement)
        db.execute("UPDATE stamps SET library = random()")


def drop(library, below):
    change(library, f"DELETE FROM files WHERE path < CAST('{below:02}' AS BLOB)")


def settle(catalogs, *sessions):
    """Three steps catch up, and then there is nothing left to do."""
    steps = Refitter(sessions[0]._database, catalogs)
    for _ in range(3 * len(sessions)):
        steps.step(sessions)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(catalogs, "refresh", pytest.fail)
        assert steps.step(sessions) is None


def heard(session, count=14):
    tracks = []
    for _ in range(count):
        tracks.append((now := session.state.now).track)
        session.send(e.Ended("tab", now.id, 40))
    return tracks


FIRST_THREE = "(SELECT id FROM files ORDER BY path LIMIT 3)"
MOVED = f"UPDATE files SET path = CAST('in/' || path AS BLOB) WHERE id IN {FIRST_THREE}"


def tagged(tags):
    return f"UPDATE locations SET {tags} WHERE file IN {FIRST_THREE}"


@pytest.mark.parametrize(
    ("kind", "name", "statement"),
    [
        ("artist", "Zed", tagged("artist = 'Ann feat. Zed'")),
        ("album", "Zed", tagged("album = 'Zed (Disc 2)'")),
        ("genre", "polka", tagged("genre = 'Rock; Power Polka'")),
        ("year", "1900-1910", tagged("year = 1905")),
        ("folder", "in", MOVED),
    ],
)
def test_a_ban_holds_for_what_changed_after_the_catalog(
    library, catalogs, demo_music, kind, name, statement
):
    banned = {track.id for track in list(library.tracks())[:3]}
    library.rules.ban(kind, demo_music / name if kind == "folder" else name)
    change(library, statement)
    session = opened(library, catalogs)
    assert session.allowed == 12
    assert not banned & {track.id for track in heard(session)}
    listed = library.drawing_on(catalogs.at_hand).playlist(tracks=12)
    assert not banned & {track.id for track in listed.tracks}
    with pytest.raises(UndersongError, match="bans that"):
        session.queue(sorted(banned))


def test_a_limit_holds_for_what_changed_after_the_catalog(library, catalogs):
    change(library, "UPDATE locations SET genre = 'Jazz'")
    library.rules.limit("genre", "jazz")
    change(library, tagged("genre = 'Polka'"))
    assert {track.genre for track in heard(opened(library, catalogs))} == {"Jazz"}


def test_a_track_that_the_catalog_lacks_can_be_banned_as_it_plays(library, catalogs):
    new = next(library.tracks())
    change(library, f"UPDATE traits SET version = -version WHERE track = '{new.id}'")
    library.catalog()
    change(library, "UPDATE traits SET version = abs(version)")
    session = opened(library, catalogs)
    assert (session.playable, session.queue([new.id], "now").now.track_id) == (11, new.id)
    library.drawing_on(catalogs.at_hand).rules.ban("track", new)
    session.obey()
    assert session.state.now.track_id != new.id


def test_a_session_keeps_to_its_folder_when_a_track_has_left_it(library, catalogs, demo_music):
    change(library, MOVED)
    library.catalog(within := (demo_music / "in",))
    change(library, "UPDATE files SET path = x'41' WHERE path = (SELECT max(path) FROM files)")
    tracks = heard(opened(library, catalogs, within), 6)
    assert len({track.path for track in tracks}) == 2


@pytest.mark.parametrize("pool", [Thread, Killed, Unborn, Workers])
def test_an_exclusion_holds_at_once_and_is_caught_up_with_whatever_the_worker_does(
    library, catalogs, monkeypatch, pool
):
    monkeypatch.setattr(builder, "Workers", pool)
    drop(library, below=4)
    session, kept = opened(library, catalogs), {track.id for track in library.tracks()}
    assert session.playable == 12
    assert {track.id for track in heard(session)} <= kept
    settle(catalogs, session)
    assert session.playable == 9


def test_a_full_disk_brings_no_old_snapshot_back(library, catalogs, monkeypatch):
    monkeypatch.setattr(catalog.Snapshots, "save", lambda *_: None)
    catalogs(())
    for below in 2, 3:
        drop(library, below)
        catalogs.refresh(())
        assert catalogs(())[1].playable.sum() == 13 - below


def test_sessions_follow_a_drive_that_goes_and_comes_and_a_forgotten_folder(
    library, catalogs, demo_music
):
    change(library, MOVED)
    sessions = opened(library, catalogs), opened(library, catalogs, (demo_music / "in",))
    for reachable, playable in (False, [0, 0]), (True, [12, 3]):
        with library.database.write() as db:
            roots.set_reachable(db, roots.every(db)[0], reachable)
        settle(catalogs, *sessions)
        assert [session.playable for session in sessions] == playable
    folders.forget(library.database, [demo_music])
    settle(catalogs, *sessions)
    assert [session.playable for session in sessions] == [0, 0]


def test_a_report_is_lent_a_sessions_catalog_or_else_a_fresh_one(library, catalogs, demo_music):
    drop(library, below=2)
    assert catalogs.at_hand().playable.sum() == 11
    _, held = catalogs((demo_music,))
    drop(library, below=3)
    assert catalogs.at_hand() is held


def test_a_press_counts_once_though_no_track_can_be_read_to_follow(library, catalogs, monkeypatch):
    def fail(*_):
        raise UndersongError("The library cannot be read.")

    session = opened(library, catalogs)
    ended = e.Ended("tab", session.state.now.id, 40)
    with monkeypatch.context() as patch:
        patch.setattr(copies, "every", fail)
        session.send(ended)
    session.send(ended)
    assert len(library.listens()) == 1


def test_a_folder_that_comes_during_a_build_does_not_bring_the_next_into_the_server(
    library, catalogs, monkeypatch, tmp_path
):
    class Overtaken(Thread):
        def submit(self, job, *arguments, timeout_s):
            (future := Future()).set_result(job(*arguments))
            with library.database.write() as db:
                roots.add(db, tmp_path / "more")
            return future

    catalogs(())
    drop(library, below=4)
    monkeypatch.setattr(builder, "Workers", Overtaken)
    monkeypatch.delattr(Catalogs, "_fresh")
    catalogs.refresh(())
    assert catalogs(())[1].playable.sum() == 9
