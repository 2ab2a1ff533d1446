"""What differs on macOS, on Windows and in a locked-down service, as far as Linux can show it."""

import mimetypes
import ntpath
import os
import sqlite3
import subprocess
import sys
from types import SimpleNamespace
from unicodedata import normalize

import pytest

from undersong import UndersongError
from undersong.app.home import Home
from undersong.connect.mounts import is_local
from undersong.connect.real_paths import as_listed
from undersong.store import files
from undersong.store.database import Database
from undersong.web.page import Static


def test_a_path_takes_the_capitals_and_accents_that_its_folders_list(tmp_path):
    listed = tmp_path / "Music" / normalize("NFD", "Björk")
    listed.mkdir(parents=True)
    assert as_listed(tmp_path / "music" / normalize("NFC", "BJÖRK")) == listed
    assert as_listed(tmp_path / "music" / "gone" / "too") == tmp_path / "Music" / "gone" / "too"


@pytest.mark.parametrize(("kind", "options"), [("nfs4", "rw"), ("NTFS", "rw,remote")])
def test_no_store_is_begun_on_a_share_and_one_that_is_there_still_opens(
    tmp_path, monkeypatch, kind, options
):
    (moved := Home(tmp_path / "nas" / "moved")).create()
    (tmp_path / "link").symlink_to(tmp_path / "nas")
    table = [("/", "ext4", "rw"), (str(tmp_path / "nas"), kind, options)]
    mounts = [SimpleNamespace(mountpoint=x, fstype=y, opts=z) for x, y, z in table]
    monkeypatch.setattr("psutil.disk_partitions", lambda **_: mounts)
    for attempt in Home(tmp_path / "link" / "new").create, moved.check_disk:
        with pytest.raises(UndersongError, match="network share"):
            attempt()
    moved.create()
    Home(tmp_path / "here").create()
    assert [x.name for x in (tmp_path / "nas").iterdir()] == ["moved"]
    assert (is_local(tmp_path), is_local(moved.path)) == (True, False)


def test_names_that_differ_only_in_case_stay_apart(tmp_path):
    folders = tmp_path / "Live", tmp_path / "live"
    for folder in folders:
        folder.mkdir()
    assert tuple(map(as_listed, folders)) == folders


def test_on_windows_a_song_whose_path_has_a_drive_stays_on_its_server(monkeypatch):
    monkeypatch.setattr(files, "os", SimpleNamespace(path=ntpath, fsdecode=os.fsdecode))
    assert files.absolute(b"subsonic:attic", b"C:/Jazz/a.mp3") == r"subsonic:attic\C:\Jazz\a.mp3"
    assert files.absolute(b"D:\\", b"Jazz/a.mp3") == r"D:\Jazz\a.mp3"


def test_scripts_are_served_as_scripts_whatever_the_system_calls_them():
    mimetypes.add_type("text/plain", ".js")
    Static()
    assert mimetypes.guess_type("main.js")[0] == "text/javascript"


def test_an_old_sqlite_is_named_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(UndersongError, match=r"3\.35 or later"):
        Database(tmp_path / "a.db")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("has_home", [True, False])
def test_only_a_user_with_no_home_has_caches_in_the_data_folder(
    home, tmp_path, monkeypatch, has_home
):
    environment = {"HOME": str(tmp_path if has_home else tmp_path / "nowhere")}
    monkeypatch.setattr(os, "environ", environment)
    Home(home).create()
    assert environment.get("NUMBA_CACHE_DIR") == (None if has_home else str(home / ".numba"))


def test_code_is_compiled_even_where_it_cannot_be_kept():
    # Numba has no place for the cache of a function that comes from no file.
    script = (
        "from undersong.audio.signals.compiled import compiled\n"
        "double = compiled()(lambda x: 2 * x)\n"
        "print(double(21), len(double.signatures))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["42", "1"]
