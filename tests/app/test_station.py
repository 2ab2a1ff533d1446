import os
import threading

import pytest
from filelock import FileLock

from tests.build import tone
from tests.waiting import until
from undersong import Library, Situation, UndersongError
from undersong.app import copies, folders
from undersong.app.keeping import erasing
from undersong.app.station import Station, upkeep
from undersong.domain.erasure import Erasure
from undersong.domain.situation import System
from undersong.mix import events as e


@pytest.fixture
def station(library, music, monkeypatch):
    monkeypatch.setattr(upkeep, "_LOOK_EVERY_S", 0.05)
    with Station(library) as station:
        station.play("default", Situation(), [music])
        until(lambda: station.session("default").playable == 3 and station.upkeep.idle)
        yield station


def test_music_is_planned_as_the_scan_finds_it_and_does_not_repeat(station):
    until(lambda: len({entry.track_id for entry in station.session("default").state.planned}) == 3)


def test_an_unplugged_root_comes_back_by_itself_with_its_new_files(station, library, music):
    session = station.session("default")
    station.send("default", e.OutputClaimed("tab"))
    station.send("default", e.Ended("tab", session.state.now.id, 20))
    away = music.rename(music.with_name("away"))
    until(lambda: session.playable == 0 and station.notices(session))
    assert f"{music} is offline" in station.notices(session)[0]
    station.send("default", e.Failed("tab", session.state.now.id))
    assert session.state.now is None

    tone(away / "new.flac", 10)
    away.rename(music)
    until(lambda: session.playable == 4 and session.state.now and not station.notices(session))
    assert len(library.listens()) == 1


def test_a_hung_root_goes_offline_and_blocks_no_press(station, music, monkeypatch):
    session, answer, scandir = station.session("default"), threading.Event(), os.scandir

    def hang(path):
        if path == music:
            answer.wait()
        return scandir(path)

    monkeypatch.setattr(folders, "GLANCE_S", 0.2)
    monkeypatch.setattr(os, "scandir", hang)
    until(lambda: session.playable == 0 and station.notices(session))
    assert "does not answer" in station.notices(session)[0]
    station.send("default", e.Paused())
    assert session.state.paused
    answer.set()
    until(lambda: session.playable == 3)


def test_asking_for_another_folder_plays_from_it_alone(station, music):
    station.play("default", Situation(), [music / "two"])
    assert {entry.track.title for entry in station.session("default").state.planned} == {"C"}
    station.play("default", Situation(focus=True, system=System.FMR_3), None)
    assert station.session("default").playable == 1
    station.play("default", Situation(), [])
    assert station.session("default").playable == 3


def test_a_drive_that_blinks_loses_no_track(station, library, music):
    tracks = [track.id for track in library.tracks()]
    away = music.rename(music.with_name("away"))
    assert not any(copies.reach(library.database, track) for track in tracks)
    away.rename(music)
    until(lambda: [track.status for track in library.tracks()] == ["playable"] * 3)


def test_a_paused_scan_holds_up_no_other_and_goes_on_when_resumed(station, library, music):
    tone(music / "new.flac", 10)
    with FileLock(library.home.scan_lock):
        station.upkeep.scan()
        until(lambda: station.upkeep.progress)
        station.pause_scan(True)
    assert library.scan(music / "one").statuses == {"playable": 2}
    assert (station.upkeep.progress.paused, len(list(library.tracks()))) == (True, 3)
    station.pause_scan(False)
    until(lambda: station.session("default").playable == 4)


def test_a_folder_with_nothing_playable_says_so(station, tmp_path):
    tone(tmp_path / "jingles/blip.flac", 10, seconds=2)
    station.play("default", Situation(), [tmp_path / "jingles"])
    (notice,) = until(lambda: station.notices(station.session("default")))
    assert notice.startswith("No track here can be played")


def test_erasing_ends_what_was_heard_and_keeps_to_the_folders(scanned_home, demo_music):
    with Library(scanned_home) as library:
        station = Station(library)
        station.play("default", Situation(), [demo_music])
        station.send("default", e.OutputClaimed("tab"))
        station.send("default", e.Ended("tab", station.session("default").state.now.id, 20))
        assert station.erase("default", Erasure(("listens",), None, None))
        session = station.session("default")
        assert (session.within, session.state.past, library.listens()) == ((demo_music,), (), [])


def test_an_erasure_that_fails_leaves_the_session_in_its_folders(library, music, monkeypatch):
    def fail(*_):
        raise UndersongError("The disk is full.")

    station = Station(library)
    station.play("default", Situation(), [music / "two"])
    monkeypatch.setattr(erasing, "delete", fail)
    with pytest.raises(UndersongError, match="full"):
        station.erase("default", Erasure(("listens",), None, None))
    assert station.session("default").within == (music / "two",)


def test_a_dismissed_listeners_leaving_tab_opens_no_session(library):
    station = Station(library)
    station.session("guest")
    station.dismiss("guest")
    station.send("guest", e.OutputLeft("tab"))
    assert not station.sessions.every()
