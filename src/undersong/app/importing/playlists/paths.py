"""Finding an entry by its path, which may be that of another machine."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import filterfalse, groupby
from pathlib import PurePath

from undersong.app.importing.playlists import evidence
from undersong.audio.reading.formats import SUFFIXES
from undersong.connect.playlists.entry import Entry
from undersong.connect.playlists.locations import readings
from undersong.connect.text import caseless
from undersong.store.matching import Place

File = tuple[Place, ...]
"""One place, or the tracks of an album image."""
Steps = tuple[str, ...]
"""A path backwards and without case: the file's name less its ending, and then its folders."""

ENDINGS = SUFFIXES | {".cue", ".m4p", ".mp4", ".webm"}
"""The same music may be under any of these elsewhere."""

# So many files that end alike are a habit of naming, and no sign of which one is meant.
_MOST_RIVALS = 20
# Two signs that it is the same music, such as the names of both the file and its folder.
_CONVINCING = 2
# So many that other names and another length would still leave enough.
_CERTAIN = 2 * _CONVINCING + 1
# Cue sheets count in 75ths of a second, and some playlists in whole ones.
_SAME_START_S = 1.0
_NO_NAMES = frozenset({"", ".."})


class Paths:
    def __init__(self, places: Iterable[Place], folders: Iterable[PurePath]) -> None:
        """Relative paths start from one of the `folders`."""
        self._folders = [folder.as_posix() for folder in folders]
        files = (tuple(file) for _, file in groupby(places, lambda p: (p.folder, p.within)))
        self._ending_in: dict[Steps, list[tuple[Steps, File]]] = defaultdict(list)
        self._ending_in[()] = [(_steps(_whole(file)), file) for file in files]
        self._sorted: set[Steps] = set()

    def here(self, entry: Entry) -> list[Place]:
        """What is at the entry's very path, or at one that differs only in case or ending."""
        for reading in readings(entry.location):
            for folder in self._folders:
                path = posixpath.normpath(
                    posixpath.join("" if _drive(reading) else folder, reading)
                )
                depth, files = self._nearest(steps := _steps(path))
                same = [file for own, file in files if own == steps] if depth == len(steps) else []
                if file := _only(same, path):
                    return _part(file, entry)
        return []

    def elsewhere(self, entry: Entry) -> list[Place]:
        """What has a path with the same end, if that and all else leave no doubt."""
        for path in readings(entry.location):
            depth, files = self._nearest(steps := _steps(path))
            if not depth or len(files) > _MOST_RIVALS:
                continue
            scores = {f: self._path_signs(path, steps, own, depth, f[0]) for own, f in files}
            if len(scores) > 1 or max(scores.values()) < _CERTAIN:
                scores = {file: signs + _tag_signs(entry, file) for file, signs in scores.items()}
            needed = max(*scores.values(), _CONVINCING)
            if best := _only([file for file in scores if scores[file] == needed], path):
                return _part(best, entry)
        return []

    def _path_signs(self, path: str, theirs: Steps, ours: Steps, depth: int, place: Place) -> int:
        """How many signs the `depth` shared steps give that the place is the one meant."""
        telling = min(sum(map(evidence.tells, theirs[:depth])), _CONVINCING)
        # Under our own root, a path that leads to nothing is that of a file which has gone.
        bare = len(theirs) == 1
        is_ours = f"{self._folders[0] if bare else path}/".startswith(f"{place.folder}/")
        only_root_differs = depth > place.within.count("/") or depth == len(theirs)
        if only_root_differs and not is_ours:
            return telling + (1 if depth == 1 else _CONVINCING + bool(telling))
        if not telling or depth in (len(theirs), len(ours)):
            return telling
        return telling + _folder_sign(theirs[depth:], ours[depth:], place)

    def _nearest(self, steps: Steps) -> tuple[int, list[tuple[Steps, File]]]:
        """The files that share the most steps with these, and how many that is."""
        for depth in range(len(steps)):
            if (shared := steps[:depth]) not in self._sorted:
                self._sorted.add(shared)
                for own, file in self._ending_in[shared]:
                    if len(own) > depth:
                        self._ending_in[own[: depth + 1]].append((own, file))
            if steps[: depth + 1] not in self._ending_in:
                return depth, self._ending_in[shared]
        return len(steps), self._ending_in[steps]


def _whole(file: File) -> str:
    return f"{file[0].folder}/{file[0].within}"


def _drive(path: str) -> bool:
    return path[1:3] == ":/"


def _steps(path: str) -> Steps:
    stem, dot, ending = (path := caseless(path).replace("\\", "/")).rpartition(".")
    names = (stem if dot + ending in ENDINGS else path).split("/")
    return tuple(filterfalse(_NO_NAMES.__contains__, reversed(names)))


def _only(files: Sequence[File], path: str) -> File | None:
    """The one that is spelt most like the path. Those that tie must be copies of one recording."""
    name = posixpath.basename(path)
    tests = (
        lambda own: own == path,
        lambda own: posixpath.basename(own) == name,
        lambda own: caseless(posixpath.basename(own)) == caseless(name),
    )
    passing = ([file for file in files if test(_whole(file))] for test in tests)
    closest = next(filter(None, passing), files)
    if len({file[0].recording or file for file in closest}) != 1:
        return None
    return max(closest, key=lambda file: file[0].reachable)


def _tag_signs(entry: Entry, file: File) -> int:
    if len(file) > 1:
        return 0
    names = min(evidence.artist_fit(entry, file[0]), evidence.title_fit(entry, file[0]))
    # Many tracks share a file name and a length, so other names outweigh both.
    return evidence.duration_fit(entry, file[0]) + (-_CONVINCING if names < 0 else names)


def _folder_sign(theirs: Steps, ours: Steps, place: Place) -> int:
    """Whether the folders above the shared ones name its artist, or another where ours do."""
    artists = evidence.artists_of(place)
    if any(artists & evidence.artist_keys(name) for name in theirs):
        return 1
    return -1 if artists & evidence.artist_keys(ours[0]) and evidence.tells(theirs[0]) else 0


def _part(file: File, entry: Entry) -> list[Place]:
    """Of an album image, the track with the entry's start, title or length, or else all."""
    if len(file) == 1:
        return list(file)
    if (start_s := entry.start_s) is not None or entry.end_s is not None:
        return [p for p in file if abs(p.start_s - (start_s or 0)) <= _SAME_START_S][:1]
    whole = file[-1]._replace(duration_s=file[-1].start_s + (file[-1].duration_s or 0))
    if (as_a_whole := evidence.duration_fit(entry, whole)) > 0:
        return list(file)
    named = [place for place in file if evidence.title_fit(entry, place) > 0]
    as_long = [p for p in named or file if evidence.duration_fit(entry, p) > 0]
    if named or as_a_whole < 0:
        return meant if len(meant := as_long or named) == 1 else []
    return list(file)
