"""Telling which known file each of a server's songs is, though ids and paths may both change."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from undersong.store.files import File, Stamp
from undersong.store.songs import Facts

if TYPE_CHECKING:
    from undersong.connect.subsonic.songs import Song

_NUMBERED = re.compile(r" ~\d+(?=(\.[^./]*)?$)")

# The surest first. An id alone is never enough: Gonic counts its ids up, so a library that is
# built anew gives old ones to other songs.
_KEYS: tuple[Callable[[str, str, Stamp], Hashable], ...] = (
    lambda song, path, stamp: (song, stamp),
    lambda song, path, stamp: (path, stamp),
    lambda song, path, stamp: stamp,
    lambda song, path, stamp: (song, stamp[0]),
    lambda song, path, stamp: (path, stamp[0]),
    lambda song, path, stamp: (song, stamp[1]),
    lambda song, path, stamp: path,
)


def pair(
    songs: Iterable["Song"], files: Iterable[File], facts: Mapping[int, Facts]
) -> dict[str, File]:
    """The file of each song that has one, by the song's id. No two share a file."""
    songs, files, paired = list(songs), list(files), dict[str, File]()
    for key in _KEYS:
        alike = defaultdict(list)
        for file in sorted(files, key=lambda file: file.present):
            alike[key(facts[file.id].id, as_told(file.path), file.stamp)].append(file)
        for song in songs:
            if found := alike.get(key(song.id, as_told(song.path), song.stamp)):
                paired[song.id] = found.pop()
        songs = [song for song in songs if song.id not in paired]
        files = [file for left in alike.values() for file in left]
    return paired


def facts_of(song: "Song") -> Facts:
    return Facts(song.id, song.cover, song.plays, song.played_at, song.starred, song.rating)


def vacant(path: str, taken: set[str]) -> str:
    """The path, with a number if another song has it. It is then taken."""
    suffix, found, number = PurePosixPath(path).suffix, path, 1
    while found in taken:
        number += 1
        found = f"{path.removesuffix(suffix)} ~{number}{suffix}"
    taken.add(found)
    return found


def same_path(one: str, other: str) -> bool:
    return as_told(one) == as_told(other)


def as_told(path: str) -> str:
    """Without the number that `vacant` gave it."""
    return _NUMBERED.sub("", path) if "~" in path else path
