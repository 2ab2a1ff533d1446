"""The live library. Real workers are slow to start, so most tests stop at the folders named."""

import errno
import os
import queue
import shutil

import pytest

from tests.build import tone
from tests.waiting import until
from undersong.app import shelf
from undersong.app.scan import Scan
from undersong.app.station.upkeep import Upkeep
from undersong.app.watching import watcher
from undersong.app.watching.picture import Picture
from undersong.app.watching.settling import Settling
from undersong.connect import changes
from undersong.connect.folders import Sight, walk


@pytest.fixture(autouse=True)
def _hurried(monkeypatch):
    monkeypatch.setattr(watcher, "_SETTLE_S", 0.05)


@pytest.fixture
def root(tmp_path):
    for name in ("A/One/a.flac", "A/Two/b.flac", "B/c.flac"):
        put(tmp_path / "root" / name)
    return (tmp_path / "root").resolve()


def put(path, content="x"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)


def sights(root):
    return {folder: x for listing in walk(root, ()) for folder, x in listing.sights.items()}


def no_more_watches(_):
    raise OSError(errno.ENOSPC, "inotify watch limit reached")


@pytest.fixture(params=["local", "network", "limit"])
def told(request, root, monkeypatch):
    """Waits until a watcher has named exactly these folders, on each kind of drive."""
    monkeypatch.setattr(changes, "is_local", lambda _: request.param != "network")
    monkeypatch.setattr(watcher, "_POLL_EVERY_S", 3600 if request.param == "local" else 0.05)
    if request.param == "limit":
        monkeypatch.setattr(changes.Observer, "start", no_more_watches)
    news = queue.Queue()
    watching = watcher.Watcher(root, news.put)
    watching.watch(sights(root), ())
    assert until(lambda: watching.means) == ("events" if request.param == "local" else "polling")

    def told(*folders):
        named = set()
        while named != set(folders):
            named |= news.get(timeout=60) or {"all"}
            assert named <= set(folders)

    yield told
    watching.close()


def test_only_the_folders_whose_music_changed_are_named(root, told):
    put(root / "A/One/cover.jpg")
    put(root / "A/One/.a.flac.part")
    put(root / "C/New/d.flac")
    told("C/New/")
    put(root / "C/New/d.flac", "retagged")
    told("C/New/")
    (root / "A").rename(root / "Z")
    told("A/One/", "A/Two/", "Z/One/", "Z/Two/")
    (root / "B/c.flac").unlink()
    put(root / os.fsdecode(b"caf\xe9.flac"))
    told("B/", "")
    put(root / ".undersongignore", "b.flac")
    told("Z/Two/")
    put(root.parent / "elsewhere/e.flac")
    (root / "Link").symlink_to(root.parent / "elsewhere")
    told("all")


def test_a_folder_behind_a_link_is_polled_though_its_root_has_events(root, monkeypatch):
    put(root.parent / "elsewhere/e.flac")
    (root / "Link").symlink_to(root.parent / "elsewhere")
    (root / "Twin").symlink_to(root / "B")
    assert Picture(root, sights(root)).afar == {"Link/"}
    monkeypatch.setattr(watcher, "_POLL_EVERY_S", 0.05)
    monkeypatch.setattr(watcher, "_ROUNDS_PER_CHECK", 10**6)
    news = queue.Queue()
    watching = watcher.Watcher(root, news.put)
    watching.watch(sights(root), ())
    for name in "fg":
        put(root.parent / f"elsewhere/{name}.flac")
        assert news.get(timeout=60) == {"Link/"}
    watching.close()


def test_polling_lists_nothing_to_find_a_new_name_and_then_only_the_way_there(root, monkeypatch):
    os.utime(root / "A/Two", ns=(0, 0))
    picture, listed, scandir = Picture(root, sights(root)), [], os.scandir
    put(root / "A/Two/new.flac")
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    assert (picture.stirred(picture.folders), listed) == (["A/Two/"], [])
    assert picture.accept(picture.compare(["A/Two/"], ())) == {"A/Two/"}
    assert listed == [root, root / "A", root / "A/Two"]


def test_a_drive_that_has_gone_is_no_change(root):
    picture = Picture(root, sights(root))
    root.rename(root.with_name("away"))
    assert picture.compare(picture.folders, ()) == {}


def test_a_burst_is_released_whole_once_nothing_grows():
    settling, done = Settling(), {"done/": Sight(0, 1), "gone/": None}
    assert settling.sift(done | {"copying/": Sight(0, 1)}, 0) == {}
    assert settling.sift(last := done | {"copying/": Sight(0, 2)}, 2) == {}
    assert (settling.sift(last, 4), settling.waiting) == (last, {})


def test_a_file_that_never_stops_growing_holds_nothing_up_for_ever():
    settling = Settling()
    assert settling.sift({"done/": Sight(0, 1), "tape/": Sight(0, 1)}, 0) == {}
    assert settling.sift({"done/": Sight(0, 1), "tape/": Sight(0, 2)}, 20).keys() == {"done/"}
    assert settling.sift({"tape/": Sight(0, 3)}, 200).keys() == {"tape/"}


def test_a_file_that_grows_under_a_scan_is_neither_failed_nor_half_analysed(library, tmp_path):
    whole = tone(tmp_path / "whole.flac", 1, seconds=60).read_bytes()
    half, begun = tmp_path / "music/half.flac", tmp_path / "music/begun.flac"
    half.parent.mkdir()
    half.write_bytes(whole[: len(whole) // 2])
    begun.write_bytes(whole[:10])

    def copy_on(_):
        for path in half, begun:
            with path.open("ab") as file:
                file.write(whole[path.stat().st_size :][:1])

    report = library.scan(half.parent, jobs=1, on_progress=copy_on)
    assert report.statuses == {"pending": 2}
    assert set(report.postponed.values()) == {"it is still being written"}


def test_a_scan_that_changes_nothing_leaves_the_catalog_valid(scanned_home, library, demo_music):
    before = shelf.revision(library.database)
    library.scan()
    news = [{}, {demo_music: set(sights(demo_music))}]
    scan = Scan(library.database, library.home.scan_lock, None, news=news.pop)
    scan.run()
    assert (scan.touched.keys(), shelf.revision(library.database)) == ({demo_music}, before)


def test_a_cue_sheet_with_no_music_beside_it_is_reported(root):
    put(root / "Lost/album.cue")
    (error,) = (error for listing in walk(root, ()) for error in listing.unreadable)
    assert (error.filename, "no music" in error.strerror) == (str(root / "Lost/album.cue"), True)


def test_new_moved_and_deleted_files_reach_the_library_and_no_other_is_read(library, music):
    def playable():
        tracks = (x for x in library.tracks() if x.status == "playable")
        return {os.path.relpath(track.path, music): track.id for track in tracks}

    library.scan(music, jobs=1)
    before, upkeep = playable(), Upkeep(library)
    upkeep.start()
    try:
        upkeep.scan()
        until(lambda: upkeep.means(music))
        tone(music.parent / "three/d.flac", 10)
        shutil.move(music.parent / "three", music)
        (music / "two").rename(music / "moved")
        (music / "one/b.flac").unlink()
        until(lambda: playable().keys() == {"one/a.flac", "moved/c.flac", "three/d.flac"})
    finally:
        upkeep.close()
    assert playable()["moved/c.flac"] == before["two/c.flac"]
