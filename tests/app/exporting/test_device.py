import errno
import json
import os
from dataclasses import replace
from itertools import count
from pathlib import Path

import av
import pytest

from tests.build import tone
from undersong.app.exporting.device import copy_to
from undersong.app.exporting.manifest import digest_of
from undersong.app.exporting.names import portable
from undersong.audio.probe import probe
from undersong.cli.destination import Destination
from undersong.domain.errors import UndersongError
from undersong.domain.track import Status, Track
from undersong.store import roots


@pytest.fixture
def tracks(tmp_path):
    """A, B, C and D, whose files hold their titles."""
    (folder := tmp_path / "music").mkdir()
    for title in "ABCD":
        (folder / f"{title}.MP3").write_text(title)
    return [Track(path=str(folder / f"{t}.MP3"), status=Status.PLAYABLE) for t in "ABCD"]


@pytest.fixture
def watch(tmp_path):
    return tmp_path / "watch"


@pytest.fixture
def copy(library, watch):
    return lambda tracks, title="Run", **more: copy_to(library, watch, tracks, title=title, **more)


def names(folder):
    return sorted(path.name for path in folder.iterdir() if path.suffix != ".json")


def played(playlist):
    return "".join(
        (playlist.parent / x).read_text() for x in playlist.read_text().splitlines()[2::2]
    )


def test_a_list_replaces_its_own_files_and_copies_only_what_is_new(copy, watch, tracks):
    a, b, c, d = tracks
    assert played(copy([a, b, c]).playlist) == "ABC"
    before = (watch / "03 C.mp3").stat().st_ino
    second = copy([c, b, d])
    assert (second.copied, second.kept, second.removed) == (1, 2, 1)
    assert names(watch) == ["01 C.mp3", "02 B.mp3", "03 D.mp3", "Run.m3u8"]
    assert (played(second.playlist), (watch / "01 C.mp3").stat().st_ino) == ("CBD", before)
    Path(b.path).write_text("B retagged")
    assert played(copy([b]).playlist) == "B retagged"


def test_tracks_with_one_title_can_change_places(copy, tracks):
    a, b = (replace(track, title="Intro") for track in tracks[:2])
    copy([a, b])
    assert played(copy([b, a, b]).playlist) == "BAB"


def test_no_file_of_the_listeners_is_touched(copy, watch, tracks):
    copy(tracks[:2])
    theirs = {"01 A.mp3": "X", "Run.m3u8": "edited", "03 c.MP3": "Y", "notes.txt": "Z"}
    for name, text in theirs.items():
        (watch / name).write_text(text)
    for _ in range(2):
        delivery = copy(tracks[:3])
        assert (delivery.playlist.name, played(delivery.playlist)) == ("Run (2).m3u8", "ABC")
    assert names(watch) == sorted(
        [*theirs, "01 A (2).mp3", "02 B.mp3", "03 C (2).mp3", "Run (2).m3u8"]
    )
    assert {name: (watch / name).read_text() for name in theirs} == theirs


def test_a_name_that_comes_back_decomposed_is_still_ours(copy, watch, tracks):
    copy([replace(tracks[0], title="\u00e9")])
    (watch / "01 \u00e9.mp3").rename(watch / "01 e\u0301.mp3")
    copy(tracks[1:2])
    assert names(watch) == ["01 B.mp3", "Run.m3u8"]


def test_two_lists_share_a_folder(copy, tracks):
    run, sleep = copy(tracks[:2]), copy(tracks[:2], "Sleep")
    copy(tracks[2:])
    assert (played(run.playlist), played(sleep.playlist)) == ("CD", "AB")


def test_a_manifest_cannot_claim_what_is_not_ours(copy, watch, tracks):
    copy(tracks[:1])
    (watch / "photo.jpg").write_text("photo")
    (watch / "07 link.mp3").symlink_to(tracks[1].path)
    claims = ["photo.jpg", "07 link.mp3", "../music/B.MP3", tracks[2].path]
    (manifest,) = watch.glob(".*.json")
    records = [{"name": name, "digest": digest_of(watch / name), "origin": ""} for name in claims]
    for text in (json.dumps(records), "{", "[1]", '[{"name": []}]', "[" * 100_000):
        manifest.write_text(text)
        assert played(copy(tracks[3:]).playlist) == "D"
        assert all((watch / name).exists() for name in claims)


@pytest.mark.parametrize("writes", range(4))
def test_a_full_device_keeps_the_old_list_whole(copy, watch, tracks, monkeypatch, writes):
    def sync(_):
        if next(calls) >= writes:
            raise OSError(errno.ENOSPC, "No space left on device")

    playlist, calls = copy(tracks[:2]).playlist, count()
    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(UndersongError, match="is full"):
        copy(tracks[1:])
    assert (names(watch), played(playlist)) == (["01 A.mp3", "02 B.mp3", "Run.m3u8"], "AB")


@pytest.mark.parametrize("renames", range(5))
def test_the_next_copy_clears_up_after_a_device_was_pulled_out(
    copy, watch, tracks, monkeypatch, renames
):
    def pull_out(path, target):
        if next(calls) == renames:
            rename(watch, watch.with_name("pocket"))
        return rename(path, target)

    copy(tracks[:2])
    calls, rename = count(), Path.rename
    monkeypatch.setattr(Path, "rename", pull_out)
    with pytest.raises(UndersongError, match="plugged in"):
        copy(tracks[1:])
    rename(watch.with_name("pocket"), watch)
    assert played(copy(tracks[3:]).playlist) == "D"
    assert names(watch) == ["01 D.mp3", "Run.m3u8"]


def test_music_that_has_gone_is_blamed_and_the_old_list_stays(copy, tracks):
    playlist = copy(tracks[:1]).playlist
    Path(tracks[2].path).unlink()
    with pytest.raises(UndersongError, match=r"C\.MP3 cannot be copied"):
        copy(tracks[1:])
    assert played(playlist) == "A"


@pytest.mark.parametrize("folder", ["root", "root/new", "link/new", "music"])
def test_nothing_is_copied_into_the_library(library, tracks, tmp_path, folder):
    (root := tmp_path / "root").mkdir()
    (tmp_path / "link").symlink_to(root)
    with library.database.write() as db:
        roots.add(db, root)
    with pytest.raises(UndersongError, match="in the library"):
        copy_to(library, tmp_path / folder, tracks, title="Run")
    assert not any(root.iterdir())


@pytest.mark.parametrize(
    ("text", "stem"),
    [
        ('AC/DC: "Who?" <a|b>*\\', "AC DC Who a b"),
        ("../.. e\u0301\n\udce9 \U0001f3b5...", "é"),
        ("nul", "_nul"),
        ("..", "playlist"),
        ("歌" * 200, "歌" * 40),
    ],
)
def test_names_suit_any_device(text, stem):
    assert portable(text) == stem


def test_part_of_an_image_is_cut_out_and_tagged(copy, watch, tracks, tmp_path):
    image = tone(tmp_path / "music/image.wav", 0, seconds=6, title="The album")
    part = replace(tracks[0], path=str(image), start_s=3.0, end_s=5.0, title="Two", number=2)
    assert "start-time" not in copy([part, tracks[1]]).playlist.read_text()
    assert names(watch) == ["01 Two.flac", "02 B.mp3", "Run.m3u8"]
    with av.open(watch / "01 Two.flac") as container:
        assert container.duration == 2 * av.time_base
    assert probe(watch / "01 Two.flac").tags.title == "Two"


def test_an_output_in_the_devices_folder_names_its_list(library, watch, tracks, capsys):
    destination = Destination(output=watch / "Monday.pls", copy_to=watch)
    destination.check()
    destination.deliver(library, tracks[:1], "Run")
    assert names(watch) == ["01 A.mp3", "Monday.pls"]
    assert "File1=01 A.mp3\n" in (watch / "Monday.pls").read_text()
    assert "1 copied" in capsys.readouterr().err
