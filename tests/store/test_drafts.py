import shutil
import subprocess
import sys
from contextlib import closing

from undersong import Library
from undersong.app.media import Media
from undersong.store import drafts

KILLED = """
import os, pathlib, sys
from undersong.store import drafts
with drafts.folder(pathlib.Path(sys.argv[1])) as folder:
    (folder / "upload").write_text("secret")
    os._exit(0)
"""


def test_an_erasure_reaches_an_abandoned_draft_and_spares_one_in_use(home):
    with Library(home) as library, drafts.folder(home) as in_use:
        subprocess.run([sys.executable, "-c", KILLED, home], check=True)
        assert list(home.rglob("upload"))
        library.erase("everything")
        assert (list(home.rglob("upload")), in_use.exists()) == ([], True)
    assert not list(home.glob(".*"))


def test_the_next_command_removes_a_killed_servers_transcodes(home, tmp_path):
    with Library(home) as library, closing(Media(library)) as media:
        (in_use := media._transcodes() / "a.flac").touch()
        wreck = shutil.copytree(home, tmp_path / "wreck")  # Nobody holds the copy's locks.
        for folder in home, wreck:
            Library(folder).close()
        assert list(tmp_path.rglob("a.flac")) == [in_use]
    assert not in_use.exists()
