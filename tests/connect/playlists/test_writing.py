from undersong.connect.playlists import render
from undersong.domain.track import Status, Track


def test_every_track_is_two_lines_whatever_its_names_hold():
    tracks = [
        Track(
            path="/m/#1 é.mp3",
            status=Status.PLAYABLE,
            artist="A",
            title="x\n/etc/y",
            duration_s=61.6,
        ),
        Track(path="/m/caf\udce9\n.mp3", status=Status.PENDING),
    ]
    assert render(tracks, "m3u8", title="").decode().splitlines() == [
        "#EXTM3U",
        "#EXTINF:62,A - x /etc/y",
        "/m/#1 é.mp3",
        "#EXTINF:-1,caf\ufffd ",
        "file:///m/caf%E9%0A.mp3",
    ]
