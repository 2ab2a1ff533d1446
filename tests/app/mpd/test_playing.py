"""A session that plays through the real MPD, with the test as the listener's other client."""

import os
import shutil
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest

from tests.build import tone
from tests.real_mpd import real_mpd
from tests.waiting import until
from undersong import Library, Situation, UndersongError
from undersong.app.mpd import Outputs
from undersong.app.mpd.queue import connect
from undersong.app.news import News
from undersong.connect.mpd.connection import Connection
from undersong.domain.listen import Outcome
from undersong.mix import events as e

GUEST = "guest.flac"
MODES = "random", "repeat", "single", "consume"


@pytest.fixture(scope="module")
def _daemon(tmp_path_factory, demo_music):
    """It has the demo's files at another place, and one more."""
    music = tmp_path_factory.mktemp("mpd")
    shutil.copytree(demo_music, music / "shared")
    tone(music / GUEST, 0, seconds=200)
    with real_mpd(music, password="sesame") as daemon:
        yield daemon


@pytest.fixture
def daemon(_daemon):
    for command in [("clear",), *((mode, 0) for mode in MODES)]:
        _daemon.call(*command)
    return _daemon


class Room:
    def __init__(self, library, daemon, situation):
        self.library, self.mpd, self.news = library, daemon.call, News()
        self.session = library.session(situation, seed=0)
        self.outputs = Outputs(library.database, lambda _: self.session, self.news)

    @property
    def state(self):
        return self.session.state

    @property
    def notices(self):
        return " ".join(self.outputs.notices("default"))

    @property
    def journal(self):
        return [(listen.entry, listen.outcome) for listen in self.library.listens()]

    @property
    def files(self):
        return [song["file"] for song in self.mpd("playlistinfo")]

    def press(self, event):
        self.session.send(event)
        self.news.announce("default")

    def settled(self, after=None):
        """The entry that MPD plays in place of `after`, once the next is lined up."""

        def entry():
            state, status = self.state, self.mpd("status")
            songs = {song["id"]: song for song in self.mpd("playlistinfo")}
            shown = [songs.get(status.get(key), {}) for key in ("songid", "nextsongid")]
            planned = zip(state.planned, shown, strict=False)
            agreed = sum(song.get("title") == entry.track.title for entry, song in planned) == 2
            agreed = agreed and len(songs) - self.files.count(GUEST) <= 2 + bool(state.past)
            return agreed and state.sounding and state.now.id != after and state.now

        return until(entry)

    def near_end(self):
        """Paused there, so that the session has seen it however slow the machine is."""
        self.mpd("pause", 1)
        self.mpd("seekcur", float(self.mpd("status")["duration"]) - 0.1)
        until(lambda: self.state.position_s > self.state.now.ending(whole=self.state.whole)[0] - 1)

    def finish(self):
        self.near_end()
        self.mpd("pause", 0)


@pytest.fixture
def enter(scanned_home):
    @contextmanager
    def enter(daemon, situation=None):
        with Library(scanned_home) as library:
            room = Room(library, daemon, situation or Situation(like=library.find("01")))
            room.outputs.attach("default", daemon.address)
            try:
                yield room
            finally:
                room.outputs.close()

    return enter


@pytest.fixture
def room(enter, daemon):
    with enter(daemon) as room:
        yield room


@pytest.mark.parametrize("modes", [(), ("consume",), ("repeat",), ("random",), MODES[:2]])
def test_skips_and_ends_are_told_apart_and_the_queue_stays_short(enter, daemon, modes):
    for mode in modes:
        daemon.call(mode, 1)
    with enter(daemon) as room:
        now, heard = room.settled(), []
        for outcome in (Outcome.SKIPPED, Outcome.SKIPPED, Outcome.FINISHED, Outcome.SKIPPED):
            room.finish() if outcome is Outcome.FINISHED else room.mpd("next")
            heard.append((now.id, outcome))
            now = room.settled(after=now.id)
        assert room.journal == heard
    status = daemon.call("status")
    assert (status["state"], status["playlistlength"]) == ("stop", "0")
    assert [mode for mode in MODES if status[mode] == "1"] == list(modes)


def test_in_single_mode_the_session_waits_after_a_track(room):
    first = room.settled()
    room.mpd("single", 1)
    room.finish()
    until(lambda: room.state.paused and room.state.now.id != first.id)
    assert room.journal == [(first.id, Outcome.FINISHED)]
    room.mpd("repeat", 1)
    until(lambda: "mpc single off" in room.notices)


def test_previous_in_a_client_goes_back_however_far_the_track_has_come(room):
    first = room.settled()
    room.mpd("next")
    second = room.settled(after=first.id)
    room.mpd("seekcur", 10)
    until(lambda: room.state.position_s >= 10)
    room.mpd("previous")
    assert room.settled(after=second.id).track_id == first.track_id
    assert room.journal == [(first.id, Outcome.SKIPPED), (second.id, Outcome.INTERRUPTED)]


@pytest.mark.parametrize("halt", [("pause", 1), ("stop",), ("clear",)])
def test_a_halt_in_a_client_pauses_the_session_and_is_no_skip(room, halt):
    now = room.settled()
    room.mpd(*halt)
    until(lambda: room.state.paused)
    assert room.mpd("status")["state"] != "play"
    room.press(e.Resumed())
    until(lambda: room.mpd("status")["state"] == "play")
    assert (room.settled().id, room.journal) == (now.id, [])


def test_mpd_obeys_the_sessions_controllers(room):
    first = room.settled()
    room.press(e.Paused())
    until(lambda: room.mpd("status")["state"] == "pause")
    room.press(e.Sought(first.id, 15))
    until(lambda: float(room.mpd("status")["elapsed"]) == pytest.approx(15 - first.start_s, abs=1))
    room.press(e.Skipped(first.id))
    room.settled(after=first.id)
    assert room.mpd("status")["state"] == "play"
    assert room.journal == [(first.id, Outcome.SKIPPED)]


def test_focus_plays_an_excerpt_and_keep_plays_on_from_the_same_place(enter, daemon):
    def end_s():
        return float(room.mpd("currentsong").get("range", "0-").split("-")[1] or "inf")

    with enter(daemon, Situation(focus=True)) as room:
        now = room.settled()
        while not now.abridged(whole=room.state.whole):
            room.mpd("next")
            now = room.settled(after=now.id)
        assert end_s() == pytest.approx(now.cut_s, abs=0.01)
        room.mpd("pause", 1)
        room.mpd("seekcur", 10)
        until(lambda: room.state.paused and room.state.position_s >= 10)
        room.press(e.Kept(now.id))
        until(lambda: end_s() > now.cut_s + 1)
        room.settled()
        status = room.mpd("status")
        assert (status["state"], float(status["elapsed"])) == ("pause", pytest.approx(10, abs=1))
        room.finish()
        room.settled(after=now.id)
        assert room.journal[-2:] == [(now.id, Outcome.KEPT), (now.id, Outcome.FINISHED)]


def test_a_song_that_the_listener_queued_plays_in_its_turn_and_is_not_ours(room):
    first = room.settled()
    room.mpd("addid", GUEST, "+0")
    room.finish()
    until(lambda: "what you queued" in room.notices and room.files[-1] != GUEST)
    assert room.mpd("currentsong")["file"] == GUEST
    room.mpd("next")
    room.settled(after=first.id)
    assert room.journal == [(first.id, Outcome.FINISHED)]
    room.outputs.close()
    assert room.files == [GUEST]


def test_a_song_that_the_listener_plays_at_once_is_no_skip(room):
    first = room.settled()
    room.mpd("playid", room.mpd("addid", GUEST))
    until(lambda: "what you queued" in room.notices and room.files[-1] != GUEST)
    room.mpd("next")
    room.settled(after=first.id)
    assert room.journal == [(first.id, Outcome.INTERRUPTED)]


def test_in_random_mode_ours_comes_next_among_old_songs_even_after_a_shuffle(enter, daemon):
    for command in [("random", 1), *[("addid", GUEST)] * 20]:
        daemon.call(*command)
    with enter(daemon) as room, Connection(daemon.address) as client:
        for _ in range(3):
            room.settled()
            client.batch([("stop",), ("play",)])
        room.settled()
        assert (room.files.count(GUEST), room.journal) == (20, [])


def test_music_that_was_playing_goes_on_until_a_press_asks_for_ours(enter, daemon):
    daemon.call("playid", daemon.call("addid", GUEST))
    with enter(daemon) as room:
        until(lambda: len(room.files) == 2)
        assert room.mpd("currentsong")["file"] == GUEST
        room.press(e.Skipped(room.state.now.id))
        room.settled()
        assert (room.files[0], room.journal) == (GUEST, [])


def test_music_that_was_paused_gives_way_at_once(enter, daemon):
    daemon.call("playid", daemon.call("addid", GUEST))
    daemon.call("pause", 1)
    with enter(daemon) as room:
        room.settled()
        assert (room.files[0], room.mpd("status")["state"]) == (GUEST, "play")


def test_a_track_that_the_listener_takes_out_is_not_put_back(room):
    room.settled()
    unwanted = room.state.coming[0]
    room.mpd("deleteid", room.mpd("status")["nextsongid"])
    room.settled()
    assert room.state.coming[0].track_id != unwanted.track_id
    assert room.journal == []


def test_mpd_gives_way_to_a_browser_and_can_be_asked_back(room):
    now = room.settled()
    room.press(e.OutputClaimed("tab"))
    until(lambda: not room.files)
    room.press(e.Progressed("tab", now.id, 20, 20))
    room.outputs.attach("default")
    assert room.settled().id == now.id
    assert float(room.mpd("status")["elapsed"]) >= 19 - now.start_s


@pytest.mark.parametrize("remembers", [True, False])
def test_the_same_track_goes_on_after_mpd_restarts(room, daemon, remembers):
    first = room.settled()
    room.mpd("next")
    now = room.settled(after=first.id)
    daemon.stop()
    try:
        until(lambda: "cannot be reached" in room.notices)
        if not remembers:
            (daemon.folder / "state").unlink()
    finally:
        daemon.start()
    until(lambda: not room.notices)
    assert room.settled().id == now.id
    room.mpd("next")
    room.settled(after=now.id)
    assert room.journal == [(first.id, Outcome.SKIPPED), (now.id, Outcome.SKIPPED)]


def test_what_a_killed_run_left_in_the_queue_is_cleared_and_the_listeners_song_stays(
    enter, daemon, monkeypatch
):
    with monkeypatch.context() as killed:
        killed.setattr("undersong.app.mpd.output.Output._tidy", lambda *_: None)
        with enter(daemon) as room:
            room.settled()
    left = room.files
    daemon.call("addid", GUEST)
    with enter(daemon) as room:
        until(lambda: room.state.sounding and room.files[1:-1] == [GUEST])
    assert (len(left), room.files) == (2, [GUEST])


def test_the_timer_runs_on_after_a_restart_but_not_on_another_evening(enter, daemon, monkeypatch):
    sleep = Situation(activity="sleep")
    with enter(daemon, sleep) as room:
        now = room.settled()
        for heard_s in range(5, 605, 5):
            room.session.send(e.Progressed(room.state.output, now.id, 1, heard_s, 0))
        left_s = room.state.left_s
    with enter(daemon, sleep) as room:
        assert left_s - 120 < room.state.left_s <= left_s <= 35 * 60
        room.settled()
    monkeypatch.setattr("undersong.app.mpd.memo.time", Mock(time=lambda: time.time() + 86_400))
    with enter(daemon, sleep) as room:
        assert room.state.left_s > 40 * 60


@pytest.mark.parametrize(("given", "seconds"), [("45", 45), ("0", 10), ("soon", 10)])
def test_mpds_own_variable_says_how_long_to_wait_for_it(daemon, monkeypatch, given, seconds):
    monkeypatch.setenv("MPD_TIMEOUT", given)
    with Connection(daemon.address) as mpd:
        assert mpd._client.line.gettimeout() == seconds


@pytest.mark.parametrize("stopped", [False, True])
def test_a_file_that_is_slow_to_fail_is_passed_over(enter, demo_music, tmp_path, stopped):
    shutil.copytree(demo_music, music := tmp_path / "all")
    with real_mpd(music) as daemon, enter(daemon) as room:
        room.settled()
        planned = {Path(entry.track.path).name for entry in room.state.planned}
        slow = min(x for x in music.rglob("0*.*") if x.name not in planned)
        slow.unlink()
        os.mkfifo(slow)  # Opening it waits for a writer, and then MPD refuses it.
        if stopped:
            room.mpd("stop")
            until(lambda: room.state.paused)
        track = room.library.find(demo_music / slow.relative_to(music))
        doomed = room.session.queue([track.id], "now").now
        room.news.announce()
        if stopped:
            until(lambda: room.mpd("status")["state"] == "play")
        slow.open("w").close()
        assert room.settled(after=doomed.id).track.id != track.id
        assert doomed.id not in dict(room.journal)
        until(lambda: slow.name in room.notices)


def test_tracks_that_mpd_lacks_or_cannot_read_are_passed_over(enter, demo_music, tmp_path):
    (music := tmp_path / "few").mkdir()
    with real_mpd(music) as daemon, enter(daemon) as room:
        until(lambda: "can play none of these tracks" in room.notices and not room.state.now)
        *good, broken = sorted(x for x in demo_music.rglob("*.*") if x.stem[0].isdigit())[:4]
        for file in (*good, broken):
            (music / file.parent.name).mkdir(exist_ok=True)
            shutil.copy(file, music / file.parent.name)
        daemon.update()
        (music / broken.parent.name / broken.name).write_bytes(b"")
        room.session.refit()
        room.session.queue([room.library.find(broken).id], "now")
        room.news.announce()
        assert room.settled().track.path in map(str, good)
        until(lambda: "passed over" in room.notices)
        assert Outcome.SKIPPED not in dict(room.journal).values()


def test_an_mpd_that_only_lets_us_look_is_refused(tmp_path):
    with (
        real_mpd(tmp_path, default_permissions="read") as daemon,
        pytest.raises(UndersongError, match="allows read, add and control"),
    ):
        connect(daemon.address)


def test_a_wrong_password_changes_nothing(room, daemon):
    now = room.settled()
    with pytest.raises(UndersongError, match="refused the password"):
        room.outputs.attach("default", replace(daemon.address, password="barley"))
    assert room.settled() == now
