import io
import json
import os
import re
import signal
import stat

import av
import httpx
import pytest

from tests.build import tone
from tests.server import LOOPBACK
from tests.waiting import until
from undersong import Library
from undersong.app.home import Home
from undersong.app.station import Station
from undersong.audio.synth import Piece, render, write
from undersong.web.address import listen
from undersong.web.keys import Keys
from undersong.web.server import create_app


def client(server, **options):
    headers = {"Authorization": f"Bearer {server.token}"}
    return httpx.Client(base_url=server.url, headers=headers, **LOOPBACK, **options)


@pytest.fixture
def server(scanned_home, serve):
    return serve("play", "--port", 0)


@pytest.fixture
def api(server):
    with client(server) as api:
        yield api


@pytest.fixture
def stranger(server):
    with httpx.Client(base_url=server.url, **LOOPBACK) as stranger:
        yield stranger


def sound(api):
    """Claim the output and report five seconds of the playing entry."""
    entry = api.post("/api/session/claim", json={"client": "tab"}).json()["now"]
    progress = {"client": "tab", "entry": entry["id"], "position_s": 5, "heard_s": 5}
    assert api.post("/api/session/progress", json=progress).json()["sounding"]
    return entry


def journal(home):
    with Library(home) as library:
        return [(listen.track, listen.outcome) for listen in library.listens()]


def test_every_route_needs_the_token_our_host_and_our_origin(api, stranger, home):
    with Library(home) as library:
        paths = create_app(Station(library), Keys(library.home.address())).openapi()["paths"]
    routes = [(method, re.sub("{.*}", "x", path)) for path in paths for method in paths[path]]
    assert ("get", "/api/tracks") in routes
    for method, path in routes:
        if path != "/":
            assert stranger.request(method, path).status_code == 401, path
            assert stranger.request(method, path, params={"token": "é"}).status_code == 401
        for host in ("music.example", "127.0.0.1.example", "localhost@example"):
            assert api.request(method, path, headers={"Host": host}).status_code == 400
        for origin in ("http://music.example", "http://127.0.0.1:1", "null"):
            assert api.request(method, path, headers={"Origin": origin}).status_code == 403


def test_the_link_sets_a_cookie_that_outlives_the_server(server, stranger, serve, home):
    assert "set-cookie" not in stranger.get("/").headers
    assert "HttpOnly" in stranger.get(server.link).headers["set-cookie"]
    server.stop()
    assert serve("play").link == server.link
    assert len(stranger.get("/api/tracks").json()) == 12
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    assert stat.S_IMODE((home / "server.json").stat().st_mode) == 0o600


def test_a_ticket_works_once(api, stranger):
    ticket = api.post("/api/ticket").json()
    assert "set-cookie" in stranger.get("/", params=ticket).headers
    stranger.cookies.clear()
    assert "set-cookie" not in stranger.get("/", params=ticket).headers


def test_an_acknowledged_press_survives_a_kill(server, api, home):
    entry = sound(api)
    assert api.post("/api/session/keep", json={"entry": entry["id"]}).json()["now"]["kept"]
    server.stop(signal.SIGKILL)
    assert journal(home) == [(entry["track"]["id"], "kept")]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_stopping_with_a_stream_open_journals_the_playing_track(server, api, home, how):
    entry = sound(api)
    with api.stream("GET", "/api/events"):
        assert server.stop(how) == 0
    assert journal(home) == [(entry["track"]["id"], "interrupted")]


def test_changes_are_streamed_and_leaving_frees_the_output(api):
    with api.stream("GET", "/api/events", params={"client": "tab"}) as stream:
        states = (json.loads(x[5:]) for x in stream.iter_lines() if x.startswith("data:"))
        assert next(states)["output"] is None
        api.post("/api/session/claim", json={"client": "tab"})
        assert any(state["output"] == "tab" for state in states)
    until(lambda: api.get("/api/session").json()["output"] is None)


def test_bad_requests_get_a_sentence_and_change_nothing(api):
    entry = sound(api)["id"]
    json_type = {"Content-Type": "application/json"}
    for position in ("NaN", "1e999", '"soon"'):
        body = f'{{"entry": "{entry}", "position_s": {position}}}'
        answer = api.post("/api/session/seek", content=body, headers=json_type)
        assert (answer.status_code, answer.json()["detail"][:16]) == (422, "body.position_s:")
    assert api.post("/api/session/skip", json={"entry": "x" * 2**21}).status_code == 413
    assert api.get("/api/session").json()["position_s"] == 5


def test_audio_and_covers_are_served_by_id_alone(api, demo_music):
    (track,) = api.get("/api/tracks", params={"limit": 1, "offset": 2}).json()
    part = api.get(f"/api/tracks/{track['id']}/audio", headers={"Range": "bytes=100-199"})
    assert (part.status_code, part.content) == (
        206,
        sorted(demo_music.iterdir())[2].read_bytes()[100:200],
    )
    assert api.get(f"/api/tracks/{track['id']}/cover").headers["content-type"] == "image/png"
    for name in ("0" * 32, track["path"].replace("/", "%2F"), "..%2Flibrary.db"):
        assert api.get(f"/api/tracks/{name}/audio", params={"transcode": True}).status_code == 404


def test_odd_files_are_listed_transcoded_and_missed(serve, tmp_path):
    music, piece = tmp_path / "music", render(Piece())
    write(music / "odd.wv", piece.samples, piece.rate)
    gone = tone(music / "x.flac", 0).rename(music / os.fsdecode(b"caf\xe9.flac"))
    with client(serve("play", music, "--port", 0)) as api:
        until(lambda: api.get("/api/session").json()["library"]["playable"] == 2)
        latin, odd = api.get("/api/tracks").json()
        assert latin["path"] == str(gone)
        assert api.get(f"/api/tracks/{latin['id']}/cover").status_code == 204

        flac = api.get(f"/api/tracks/{odd['id']}/audio", params={"transcode": True})
        with av.open(io.BytesIO(flac.content)) as container:
            assert container.format.name == "flac"
            assert container.duration / 1e6 == pytest.approx(odd["duration_s"], abs=0.01)

        gone.unlink()
        assert api.get(f"/api/tracks/{latin['id']}/audio").status_code == 404
        assert api.get("/api/tracks").json()[0]["status"] == "offline"


def test_a_remembered_port_that_is_taken_gives_way_and_keeps_the_token(home):
    (folder := Home(home)).create()
    taken, first = listen(folder, 0)
    listener, second = listen(folder, None)
    with taken, listener:
        assert listener.getsockname() == ("127.0.0.1", second.port)
    assert (second.port != first.port, second.token) == (True, first.token)
