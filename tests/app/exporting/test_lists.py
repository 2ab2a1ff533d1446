import errno
import os
from pathlib import Path

import pytest

from undersong.app.exporting.lists import write_playlist
from undersong.cli.destination import Destination
from undersong.domain.errors import UndersongError
from undersong.domain.track import Status, Track


@pytest.fixture
def song(tmp_path):
    (path := tmp_path / "song.mp3").write_bytes(b"music")
    return path


@pytest.fixture
def tracks(song):
    return [Track(path=str(song), status=Status.PLAYABLE)]


def test_no_name_or_link_leads_to_writing_over_music(song, tracks, tmp_path):
    (soft := tmp_path / "soft.m3u").symlink_to(song)
    (hard := tmp_path / "hard.m3u").hardlink_to(song)
    for target in (song, soft):
        with pytest.raises(UndersongError, match="playlist"):
            write_playlist(target, tracks)
    write_playlist(hard, tracks)
    assert song.read_bytes() == b"music"
    assert hard.read_text().startswith("#EXTM3U")


def test_a_link_to_a_list_stays_and_paths_start_from_where_it_leads(tracks, tmp_path):
    (tmp_path / "lists").mkdir()
    (real := tmp_path / "lists/a.m3u").touch(mode=0o640)
    (link := tmp_path / "link.m3u").symlink_to(real)
    write_playlist(link, tracks, relative=True)
    assert real.read_text().splitlines()[-1] == "../song.mp3"
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)


def test_a_full_disk_leaves_the_old_list_and_no_draft(tracks, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (file := tmp_path / "a.pls").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"a\.pls"):
        write_playlist(file, tracks)
    assert (file.read_text(), sorted(p.name for p in tmp_path.iterdir())) == (
        "old",
        ["a.pls", "song.mp3"],
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"output": "a.txt"}, "end it with .m3u8"),
        ({"output": "no/a.m3u"}, "There is no folder"),
        ({"relative": True}, "name it with -o"),
        ({"prefix": ["/music"]}, "not OLD=NEW"),
        ({"transcode": "mp3"}, "give --copy-to"),
        ({"copy_to": "watch", "transcode": "wma"}, "use mp3, aac, opus or flac"),
        ({"copy_to": "watch", "prefix": ["/a=/b"]}, "leave out --prefix"),
        ({"copy_to": "watch", "output": "watch/a.mp3"}, "end it with .m3u8"),
        ({"copy_to": "unplugged/Music"}, "plug in the device"),
        ({"copy_to": "song.mp3"}, "not a folder"),
    ],
)
def test_what_cannot_work_is_refused_before_any_work(song, monkeypatch, options, words):
    monkeypatch.chdir(song.parent)
    paths = {name: Path(options[name]) for name in options.keys() & {"output", "copy_to"}}
    with pytest.raises(UndersongError, match=words):
        Destination(**options | paths).check()
    assert list(song.parent.iterdir()) == [song]


def test_a_prefix_applies_to_standard_output_and_says_what_it_missed(tracks, tmp_path, capsys):
    other = Track(path="/other/b.mp3", status=Status.PLAYABLE)
    printed = Destination(prefix=[f"{tmp_path}/=/sdcard"]).printed([*tracks, other], "")
    assert printed.decode().splitlines()[2::2] == ["/sdcard/song.mp3", "/other/b.mp3"]
    assert "1 track, such as /other/b.mp3" in capsys.readouterr().err
