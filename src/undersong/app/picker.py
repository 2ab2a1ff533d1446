"""Looking through this machine's folders for one to add."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_music_path

from undersong.app.folders import GLANCE_S
from undersong.app.home import absolute
from undersong.audio.reading.formats import SUFFIXES
from undersong.connect import mounts
from undersong.connect.folders import is_hidden
from undersong.connect.patience import patiently
from undersong.connect.text import caseless
from undersong.domain.errors import UndersongError, cause
from undersong.store import roots
from undersong.store.database import Database

_MOST_SHOWN = 2000


@dataclass(frozen=True, slots=True)
class Named:
    name: str
    path: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Contents:
    path: str
    parent: str | None
    folders: list[Named]
    more: int
    """How many subfolders were left off."""
    music_files: int
    """Directly in it."""
    known: bool
    """Whether it is in the library already."""
    places: list[Named]
    """Where to start: the music folder, the home folder and the drives."""


def look_into(database: Database, folder: str | None = None) -> Contents:
    """With none, the person's music folder, or else their home."""
    music, home = user_music_path(), Path.home()
    places = {"Music": music, "Home": home} if _is_folder(music, GLANCE_S) else {"Home": home}
    path = Path(os.path.normpath(absolute(folder))) if folder else next(iter(places.values()))
    try:
        plain, links, music_files = patiently(_entries, path, GLANCE_S)
    except OSError as error:
        raise UndersongError(
            f"{path} cannot be opened ({cause(error)}); choose another folder."
        ) from error
    deadline = time.monotonic() + GLANCE_S
    linked = [x for x in links if _is_folder(path / x, max(deadline - time.monotonic(), 0.05))]
    names = sorted([*plain, *linked], key=caseless)
    with database.read() as db:
        known = bool(roots.branches(db, (path,)))
    return Contents(
        path=str(path),
        parent=None if path.parent == path else str(path.parent),
        folders=[Named(name, str(path / name)) for name in names[:_MOST_SHOWN]],
        more=len(names[_MOST_SHOWN:]),
        music_files=music_files,
        known=known,
        places=[
            *(Named(name, str(place)) for name, place in places.items()),
            *(Named(drive.name or drive.drive, str(drive)) for drive in mounts.drives()),
        ],
    )


def _entries(folder: Path) -> tuple[list[str], list[str], int]:
    """Its folders, its links and its number of music files. No link is followed: one may hang."""
    with os.scandir(folder) as found:
        shown = [entry for entry in found if not is_hidden(entry.name)]
    plain = {x.name for x in shown if x.is_dir(follow_symlinks=False)}
    music = {x.name for x in shown if Path(x.name).suffix.lower() in SUFFIXES} - plain
    return (
        list(plain),
        [x.name for x in shown if x.is_symlink() and x.name not in music],
        len(music),
    )


def _is_folder(path: Path, within_s: float) -> bool:
    try:
        return patiently(Path.is_dir, path, within_s)
    except OSError:
        return False
