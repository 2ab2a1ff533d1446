"""Finding the music files under a folder."""

import os
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from undersong.audio.reading.formats import SUFFIXES
from undersong.connect.cue import Sheets
from undersong.connect.exclusions import IGNORE_FILE, Rule, excluded, read_ignore_file, rules
from undersong.connect.patience import patiently

# Long enough for a sleeping disk to spin up.
_LISTING_TIMEOUT_S = 30.0

_STRAY = "it is a cue sheet with no music beside it"

# Thumbnails and waste baskets that file servers and Windows keep among the music.
_SYSTEM_FOLDERS = {"@eadir", "#recycle", "#snapshot", "$recycle.bin", "system volume information"}


@dataclass(frozen=True, slots=True)
class Found:
    path: str
    """From the root, with forward slashes."""
    size: int
    mtime_ns: int
    sheets: Sheets


@dataclass(frozen=True, slots=True)
class Sight:
    """Enough of a folder to tell whether it has changed."""

    mtime_ns: int
    digest: int = 0
    """Of the names, sizes and times of its music and cue sheets. It is 0 for no music."""
    subfolders: tuple[str, ...] = ()
    afar: bool = False
    """Whether it lies behind a link, or on another drive than the root."""
    twin: bool = False
    """Whether it was passed over, as another name for a folder that has been listed."""


@dataclass(slots=True)
class Listing:
    """What one folder holds."""

    files: list[Found] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    """The files and folders that a pattern names, as paths from the root."""
    unreadable: list[OSError] = field(default_factory=list)
    sights: dict[str, Sight] = field(default_factory=dict)
    """By the folder's path from the root, as in "Jazz/". The root's own is empty."""


def walk(
    root: Path,
    patterns: Sequence[str],
    only: str = "",
    *,
    enters: Callable[[str], bool] = lambda _: True,
) -> Iterator[Listing]:
    """Each folder under `root` once, or `only` those whose path from it begins so, as in "Jazz/".

    It goes into no folder that `enters` refuses. Links are followed last, so that a folder which
    can be reached both ways keeps its own name.
    """
    walker = _Walker(root, patterns, only, enters)
    while walker.waiting:
        folder, inherited, linked = walker.waiting.popleft()
        visit = partial(walker.visit, inherited=inherited, linked=linked)
        try:
            yield patiently(visit, folder, _LISTING_TIMEOUT_S)
        except OSError as error:
            yield Listing(unreadable=[error])
            if isinstance(error, TimeoutError):
                return


def folder_of(path: str) -> str:
    """That of "Jazz/a.flac" is "Jazz/"."""
    return path[: path.rfind("/") + 1]


def ways_to(folders: Iterable[str]) -> set[str]:
    """These folders, and all that a walk passes through to reach them."""
    return {x[: end + 1] for x in folders for end, letter in enumerate(x) if letter == "/"}


def statuses(root: Path, paths: Iterable[str]) -> list[os.stat_result | None]:
    """That of each path from the root, or None if it cannot be had. Raises `TimeoutError`."""

    def status(path: str) -> os.stat_result | None:
        try:
            return os.stat(f"{root}/{path}")  # noqa: PTH116  # pathlib would take most of the time
        except OSError:
            return None

    return patiently(lambda _: list(map(status, paths)), root, _LISTING_TIMEOUT_S)


def is_empty(folder: Path, timeout_s: float = _LISTING_TIMEOUT_S) -> bool:
    """Whether it shows nothing, as a mount point does without its drive. Raises `OSError`."""

    def look(path: Path) -> bool:
        with os.scandir(path) as entries:
            return all(is_hidden(entry.name) for entry in entries)

    return patiently(look, folder, timeout_s)


class _Walker:
    def __init__(
        self, root: Path, patterns: Sequence[str], only: str, enters: Callable[[str], bool]
    ) -> None:
        self._root = root
        self._only, self._enters = only, enters
        self._device = 0
        self._visited: set[tuple[int, int]] = set()
        self.waiting = deque([(root, rules(patterns, root), False)])

    def visit(self, folder: Path, inherited: Sequence[Rule], linked: bool) -> Listing:
        listing = Listing()
        status = folder.stat()
        prefix = "" if folder == self._root else f"{folder.relative_to(self._root).as_posix()}/"
        self._device = self._device if prefix else status.st_dev
        afar = linked or status.st_dev != self._device
        # Some network file systems number every folder 0.
        if status.st_ino and (status.st_dev, status.st_ino) in self._visited:
            return Listing(sights={prefix: Sight(status.st_mtime_ns, afar=afar, twin=True)})
        self._visited.add((status.st_dev, status.st_ino))
        with os.scandir(folder) as found:
            entries = sorted(found, key=lambda entry: entry.name)

        active = [*inherited]
        if any(entry.name == IGNORE_FILE for entry in entries):
            active += read_ignore_file(folder)

        subfolders = []
        music: dict[str, tuple[int, int]] = {}
        cues: dict[str, tuple[int, int]] = {}
        for entry in entries:
            path = f"{prefix}{entry.name}/"
            wanted = path.startswith(self._only) or self._only.startswith(path)
            if not wanted or is_hidden(entry.name):
                continue
            if excluded(entry.path, active):
                listing.excluded.append(prefix + entry.name)
                continue
            suffix = entry.name[entry.name.rfind(".") :].lower()
            try:
                if entry.is_dir():
                    subfolders.append(path)
                    if self._enters(path):
                        self._queue(entry, active, linked)
                elif (suffix in SUFFIXES or suffix == ".cue") and entry.is_file():
                    own = entry.stat()
                    kind = cues if suffix == ".cue" else music
                    kind[entry.name] = own.st_size, own.st_mtime_ns
            except OSError as error:
                if not entry.is_symlink():  # A link that leads nowhere, or to itself, is no loss.
                    listing.unreadable.append(error)
        sheets = Sheets(tuple(cues), zlib.crc32(ascii(cues).encode())) if cues else Sheets()
        listing.files = [Found(prefix + name, *stamp, sheets) for name, stamp in music.items()]
        if not (music or listing.excluded):
            listing.unreadable += (OSError(0, _STRAY, str(folder / name)) for name in cues)
        digest = hash((*music.items(), sheets)) if music else 0
        listing.sights[prefix] = Sight(status.st_mtime_ns, digest, tuple(subfolders), afar)
        return listing

    def _queue(self, entry: os.DirEntry[str], active: list[Rule], linked: bool) -> None:
        folder = Path(entry.path)
        if not entry.is_symlink():
            self.waiting.appendleft((folder, active, linked))
            return
        target = folder.resolve()
        loops = folder.parent.resolve().is_relative_to(target) or self._root.is_relative_to(target)
        if not loops:
            self.waiting.append((folder, active, True))


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM_FOLDERS
