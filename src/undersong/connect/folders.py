"""Finding the music files under a folder."""

import os
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from undersong.audio.reading.formats import SUFFIXES
from undersong.connect.cue import Sheets
from undersong.connect.exclusions import IGNORE_FILE, Rule, excluded, read_ignore_file, rules
from undersong.connect.patience import patiently

# Long enough for a sleeping disk to spin up.
_LISTING_TIMEOUT_S = 30.0

# Thumbnails and waste baskets that file servers and Windows keep among the music.
_SYSTEM_FOLDERS = {"@eadir", "#recycle", "#snapshot", "$recycle.bin", "system volume information"}


@dataclass(frozen=True, slots=True)
class Found:
    path: str
    """From the root, with forward slashes."""
    size: int
    mtime_ns: int
    sheets: Sheets


@dataclass(slots=True)
class Listing:
    """What one folder holds."""

    files: list[Found] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    """The files and folders that a pattern names, as paths from the root."""
    unreadable: list[OSError] = field(default_factory=list)


def walk(root: Path, patterns: Sequence[str], only: str = "") -> Iterator[Listing]:
    """Each folder under `root` once, or `only` those whose path from it begins so, as in "Jazz/".

    Links are followed last, so that a folder which can be reached both ways keeps its own name.
    """
    walker = _Walker(root, patterns, only)
    while walker.waiting:
        folder, inherited = walker.waiting.popleft()
        try:
            yield patiently(partial(walker.visit, inherited=inherited), folder, _LISTING_TIMEOUT_S)
        except OSError as error:
            yield Listing(unreadable=[error])
            if isinstance(error, TimeoutError):
                return


def is_empty(folder: Path, timeout_s: float = _LISTING_TIMEOUT_S) -> bool:
    """Whether it shows nothing, as a mount point does without its drive. Raises `OSError`."""

    def look(path: Path) -> bool:
        with os.scandir(path) as entries:
            return all(_is_hidden(entry.name) for entry in entries)

    return patiently(look, folder, timeout_s)


class _Walker:
    def __init__(self, root: Path, patterns: Sequence[str], only: str) -> None:
        self._root = root
        self._only = only
        self._visited: set[tuple[int, int]] = set()
        self.waiting = deque([(root, rules(patterns, root))])

    def visit(self, folder: Path, inherited: Sequence[Rule]) -> Listing:
        listing = Listing()
        status = folder.stat()
        # Some network file systems number every folder 0.
        if status.st_ino and (status.st_dev, status.st_ino) in self._visited:
            return listing
        self._visited.add((status.st_dev, status.st_ino))
        with os.scandir(folder) as found:
            entries = sorted(found, key=lambda entry: entry.name)

        active = [*inherited]
        if any(entry.name == IGNORE_FILE for entry in entries):
            active += read_ignore_file(folder)

        prefix = "" if folder == self._root else f"{folder.relative_to(self._root).as_posix()}/"
        music: dict[str, tuple[int, int]] = {}
        cues: dict[str, tuple[int, int]] = {}
        for entry in entries:
            path = f"{prefix}{entry.name}/"
            wanted = path.startswith(self._only) or self._only.startswith(path)
            if not wanted or _is_hidden(entry.name):
                continue
            if excluded(entry.path, active):
                listing.excluded.append(prefix + entry.name)
                continue
            suffix = entry.name[entry.name.rfind(".") :].lower()
            try:
                if entry.is_dir():
                    self._queue(entry, active)
                elif (suffix in SUFFIXES or suffix == ".cue") and entry.is_file():
                    status = entry.stat()
                    kind = cues if suffix == ".cue" else music
                    kind[entry.name] = status.st_size, status.st_mtime_ns
            except OSError as error:
                if not entry.is_symlink():  # A link that leads nowhere, or to itself, is no loss.
                    listing.unreadable.append(error)
        sheets = Sheets(tuple(cues), zlib.crc32(ascii(cues).encode())) if cues else Sheets()
        listing.files = [Found(prefix + name, *stamp, sheets) for name, stamp in music.items()]
        return listing

    def _queue(self, entry: os.DirEntry[str], active: list[Rule]) -> None:
        folder = Path(entry.path)
        if not entry.is_symlink():
            self.waiting.appendleft((folder, active))
            return
        target = folder.resolve()
        loops = folder.parent.resolve().is_relative_to(target) or self._root.is_relative_to(target)
        if not loops:
            self.waiting.append((folder, active))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM_FOLDERS
