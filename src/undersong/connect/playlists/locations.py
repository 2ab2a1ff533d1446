"""The ways in which a playlist spells where a file is, on this machine or on another."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from urllib.parse import quote, unquote

from undersong.names import one_line

# A scheme has two letters at least, since one is a Windows drive.
_URI = re.compile(r"file:|[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_WINDOWS = re.compile(r"[a-z]:([\\/]|$)|\\\\", re.IGNORECASE)
_DRIVE = re.compile(r"^/*([a-z])[:|](?=/)", re.IGNORECASE)
_LOCAL_FILE = re.compile(r"^file:(//localhost(?=/)|//(?=/))?", re.IGNORECASE)
# As in "Macintosh HD:Users:ada:a.mp3", which iTunes wrote long after that system had gone.
_CLASSIC_MAC = re.compile(r"[^/\\:]+(:[^/\\:]+){2,}")
# A relative path that starts otherwise could pass for a remark, a formula, an option or a URI.
_PLAIN_START = re.compile(r"(?![^/]*:)[\w.]")

_ENDING = r'\.[a-z][a-z0-9]{1,3}"?'
_REMARK = re.compile(rf"({_ENDING})[ \t]+[#;]", re.IGNORECASE)
_ENDED = re.compile(rf"{_ENDING}$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Prefix:
    """A folder here, and its name where the playlist is going: a path, a URL or nothing."""

    old: Path
    new: str

    def covers(self, path: str) -> bool:
        return PurePath(path).is_relative_to(self.old)

    def rewrite(self, path: str) -> str:
        rest = PurePath(path).relative_to(self.old).as_posix()
        if _URI.match(self.new):
            return f"{self.new.removesuffix('/')}/{quote(os.fsencode(rest))}"
        if "\\" in self.new or (_WINDOWS.match(self.new) and "/" not in self.new):
            return "\\".join([self.new.rstrip("\\/"), *rest.split("/")])
        return f"{self.new.rstrip('/')}/{rest}" if self.new else _unmistakable(rest)


def relative(path: str, folder: Path) -> str:
    """The way from the folder, with forward slashes. It stays absolute if no line can hold it."""
    with suppress(ValueError):  # On Windows, no way leads to another drive.
        way = PurePath(os.path.relpath(path, folder)).as_posix()
        if one_line(way) == way:
            return _unmistakable(way)
    return path


def as_line(location: str) -> str:
    """The location as it is, or as a URI if it cannot be one line of UTF-8."""
    return location if one_line(location) == location else as_uri(location)


def as_uri(location: str) -> str:
    """A URI for an absolute path, and a relative reference for a relative one."""
    if _URI.match(location):
        return quote(os.fsencode(location), safe="%/:@[]?&=")
    if _WINDOWS.match(location):
        path = quote(os.fsencode(location.replace("\\", "/")), safe="/:")
        return f"file:{path}" if path.startswith("//") else f"file:///{path}"
    if "/" not in location:
        location = location.replace("\\", "/")
    return ("file://" if location.startswith("/") else "") + quote(os.fsencode(location))


def without_remark(line: str) -> str:
    """The location on a line such as `a.mp3  # checked`.

    A name may hold that sign too, so a remark follows a file's ending, and has none of its own.
    """
    remark = _REMARK.search(line)
    return line[: remark.end(1)] if remark and not _ENDED.search(line) else line


def readings(location: str) -> Iterator[str]:
    """The paths that a location may mean, likeliest first, with forward slashes.

    Nothing in a playlist says whether "%20" is a space or three characters of a name.
    """
    path = _LOCAL_FILE.sub("", location := location.removeprefix('"').removesuffix('"'))
    spellings = [path]
    if "%" in path:
        escaped = unquote(path, errors="surrogateescape")
        spellings.insert(0 if _URI.match(location) else 1, escaped)
        spellings.append(unquote(path, "cp1252"))
    if _CLASSIC_MAC.fullmatch(path):
        spellings.append(path.replace(":", "/"))
    for spelling in dict.fromkeys(filter(None, spellings)):
        yield posixpath.normpath(_DRIVE.sub(r"\1:", spelling.replace("\\", "/")))


def _unmistakable(way: str) -> str:
    return way if _PLAIN_START.match(way) else f"./{way}"
