"""Through our own server, onto a device, and from the command line."""

import json
import threading
from io import BytesIO

import av
import pytest
from typer.testing import CliRunner

from tests.app.serving import serving
from tests.build import tone
from tests.subsonic_front import PAGE, Reply
from tests.waiting import until
from undersong import UndersongError
from undersong.app import folders, jobs, servers
from undersong.app.media import Media, UnreachableError
from undersong.app.servers import polling
from undersong.audio.probe import cover, identify
from undersong.cli import app
from undersong.domain.sound import WHOLE_FILE
from undersong.domain.tags import Tags


def test_audio_and_covers_come_through_our_server(scanned, server, front):
    (track,) = scanned.tracks("a.flac")
    data, audio = (server.music / "Ash/a.flac").read_bytes(), f"/tracks/{track.id}/audio"
    parts = {"0-": data, "70000-70009": data[70000:70010], "-5": data[-5:], "9-99999999": data[9:]}
    with serving(scanned) as api:
        for habit in lambda _: None, lambda request: setattr(request, "range", None):
            front.on("download", habit)
            assert api.get(audio).content == data
            for part, expected in parts.items():
                got = api.get(audio, headers={"range": f"bytes={part}"})
                assert (got.status_code, got.content) == (206, expected)
                assert got.headers["content-range"].endswith(f"/{len(data)}")
            assert api.get(audio, headers={"range": "bytes=99999999-"}).status_code == 416
        with av.open(BytesIO(api.get(audio, params={"transcode": True}).content)) as copy:
            assert copy.duration / av.time_base == pytest.approx(32, abs=0.1)
        cover = api.get(f"/tracks/{track.id}/cover")
        assert cover.content == (server.music / "Ash/cover.png").read_bytes()

        front.on("download", lambda _: PAGE)
        assert "cannot be played (the server sent a page" in api.get(audio).json()["detail"]
        front.on("download", lambda _: Reply.refusal(0, "no such file"))
        assert api.get(audio).json()["detail"].startswith("“attic” refused the request")
        front.meddle = lambda _: PAGE
        gone = api.get(audio)
        assert (gone.status_code, front.url in gone.text) == (404, False)
        assert not api.get("/servers").json()["servers"][0]["reachable"]


def test_a_running_server_keeps_up_and_shows_no_secret(scanned, changing, front, monkeypatch):
    for pace in "_TURN_S", "_LIST_EVERY_S", "_LOOK_EVERY_S", "_LOOK_WHILE_OFFLINE_S":
        monkeypatch.setattr(polling, pace, 0.1)
    new = {"url": front.url, "user": "ada"}
    with serving(scanned) as api:
        (changing.music / "Ash/a.flac").rename(changing.music / "Ash/moved.flac")
        changing.rescan()
        until(lambda: api.get("/tracks", params={"q": "moved"}).json())
        front.meddle = lambda _: PAGE
        until(lambda: "“attic” does not answer" in str(api.get("/session").json()))
        front.meddle = lambda _: None
        until(lambda: api.get("/servers").json()["servers"][0]["reachable"])

        answers = [
            api.post("/servers/add", json=new | {"secret": "wrong horse"}),
            api.post("/servers/add", json={"secret": "wrong horse"}),
            api.post("/servers/add", json=new | {"secret": changing.password}),
            api.post("/servers/scrobble", json={"name": "attic", "on": True}),
            api.post("/servers/remove", json={"name": "attic"}),
        ]
    assert [x.status_code for x in answers] == [409, 422, 200, 200, 200]
    assert not any("horse" in x.text for x in answers)
    assert (answers[3].json()["servers"][0]["scrobble"], answers[4].json()) == (
        True,
        {"servers": []},
    )


def test_a_song_whose_id_has_gone_to_another_is_neither_played_nor_copied(scanned, front, tmp_path):
    song = servers.held(scanned.database)
    a, b = (scanned.find(name).id for name in ("a.flac", "b.mp3"))

    def swap(request):
        if request.parameters.get("id") == song[a]:
            request.parameters["id"] = song[b]

    front.meddle = swap
    with pytest.raises(UndersongError, match="has changed on its server"):
        Media(scanned).audio(a)
    with pytest.raises(UndersongError, match="has changed on its server"):
        scanned.copy(scanned.playlist(tracks=4), tmp_path / "phone")
    assert not front.calls("download")
    Media(scanned).audio(b).close()


def test_a_frozen_server_goes_offline_before_any_download_waits_for_it(scanned, front, monkeypatch):
    track, thawed = scanned.find("a.flac").id, threading.Event()
    monkeypatch.setattr("undersong.app.servers.reach._ANSWER_WITHIN_S", 0.1)
    monkeypatch.setattr("undersong.app.servers.reach._BACK_WITHIN_S", 0.05)
    front.meddle = lambda _: thawed.wait() and None
    try:
        with pytest.raises(UnreachableError, match="did not answer in time"):
            Media(scanned).audio(track)
    finally:
        thawed.set()
    (server,) = servers.shown(scanned.database)
    assert (server.reachable, front.calls("download")) == (False, [])


def test_a_cover_is_taken_from_any_copy_of_the_recording(scanned, server, scan, tmp_path):
    bare = tone(tmp_path / "here/a.mp3", 0, seconds=32)
    scan(scanned, *folders.remember(scanned.database, [bare.parent]))
    assert Media(scanned).cover(identify(bare)[0]).media_type == "image/png"


def test_a_device_gets_the_files_themselves(scanned, server, front, tmp_path):
    listed = scanned.playlist(tracks=4)
    front.on("download", lambda _: PAGE)
    with pytest.raises(UndersongError, match="cannot be copied"):
        scanned.copy(listed, tmp_path / "phone")
    front.meddle = lambda _: None
    delivery = scanned.copy(listed, tmp_path / "phone")
    names = [x for x in delivery.playlist.read_text().splitlines() if not x.startswith("#")]
    assert [(tmp_path / "phone" / name).read_bytes() for name in names] == [
        (server.music / x.path.removeprefix("subsonic:attic/")).read_bytes() for x in listed.tracks
    ]
    assert scanned.copy(listed, tmp_path / "phone").kept == 4


@pytest.mark.parametrize("form", ["m3u8", "pls", "xspf"])
def test_a_playlist_file_says_what_it_left_out(scanned, tmp_path, form):
    file = tmp_path / f"list.{form}"
    scanned.write(scanned.playlist(tracks=4), file, prefixes={"subsonic:attic/Ash": "/mnt/Ash"})
    text = file.read_text()
    assert "Left out 2 of 4 tracks" in text
    assert ("/mnt/Ash/a.flac" in text, "Birch" in text, "127.0.0.1" in text) == (True, False, False)


def test_from_the_command_line(scanned, server, front):
    def run(*arguments, **options):
        return CliRunner().invoke(app, arguments, catch_exceptions=False, **options)

    adding = "server", "add", server.url, "--user", "ada", "--name", "attic"
    assert run(*adding, input=f"{server.password}\n").exit_code == 0
    assert "Tracks: 4 playable" in run("scan", "--jobs", "1").stderr
    assert json.loads(run("server", "scrobble", "on", "--json").stdout)["scrobble"]
    listed = f"attic  {server.url}  (ada, 4 files, profile default, scrobbling)\n"
    assert (run("server", "list").stdout, front.seen) == (listed, [])


def test_a_song_is_encoded_for_a_device_unless_it_is_in_that_format(scanned, server, tmp_path):
    flac, mp3 = servers.files_at(
        scanned.database, ["subsonic:attic/Ash/a.flac", "subsonic:attic/Ash/b.mp3"]
    )
    for song, name in (flac, "a.mp3"), (mp3, "b.mp3"):
        assert jobs.export(song, tmp_path / name, WHOLE_FILE, Tags()) is None
    assert cover(tmp_path / "a.mp3").data == (server.music / "Ash/cover.png").read_bytes()
    assert (tmp_path / "b.mp3").read_bytes() == (server.music / "Ash/b.mp3").read_bytes()
