"""The files of an export, be it one file, a folder or a ZIP with more ZIPs in it."""

import gzip
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from undersong.connect.tables import BadTableError
from undersong.domain.errors import cause

LARGEST_UNPACKED = 10**9
"""Bytes. A million plays in Spotify's extended layout, the wordiest, take 800 MB."""
MOST_FILES = 10_000
_LARGEST_INDEX = 1_000 * MOST_FILES
"""Bytes. A file's entry is its name and about 80 more."""
_DEEPEST = 3
"""Apple's download is a ZIP in a ZIP in a ZIP."""

_PIECE_BYTES = 1 << 18
_SUFFIXES = ".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".txt", ".gz", ".zip"
_ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
_BY_HAND = "so unpack it yourself and import the history files"
_CROWDED = f"it holds more than the limit of {MOST_FILES:,} files"


def is_bundle(path: Path) -> bool:
    """Whether it is a folder or a ZIP. A workbook is a ZIP too, but not one of files."""
    if path.is_dir():
        return True
    with reading(str(path)), path.open("rb") as file:
        named_so = path.suffix.lower() == ".zip"
        return named_so or (file.read(4) == _ZIP and path.suffix.lower() not in (".xlsx", ".ods"))


def check_index(file: IO[bytes], name: str) -> None:
    """Refuse a ZIP with far too many files, before `zipfile` makes an object of each.

    The records that end it are those of PKWARE's APPNOTE, sections 4.3.14 to 4.3.16.
    """
    file.seek(max(0, file.seek(0, os.SEEK_END) - (1 << 17)))
    before, found, end = file.read().rpartition(b"PK\x05\x06")
    wide_end = before[-76:]
    size = wide_end[40:48] if wide_end.startswith(b"PK\x06\x06") else end[8:12]
    if found and int.from_bytes(size, "little") > _LARGEST_INDEX:
        raise BadTableError(name, f"{_CROWDED}, {_BY_HAND}")


def files(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """Each file that may hold plays, by name. It is open until the next one is asked for."""
    if path.is_dir():
        for found in sorted(path.rglob("*")):
            if _is_wanted(found.relative_to(path).as_posix()) and found.is_file():
                yield from files(found)
        return
    with reading(str(path)), path.open("rb") as file:
        if is_bundle(path):
            yield from _Unpacker(str(path)).members(file, str(path), depth=1)
        else:
            yield str(path), _gunzipped(file)


def pieces(file: IO[bytes]) -> Iterator[bytes]:
    """All of it, from its start."""
    file.seek(0)
    return iter(partial(file.read, _PIECE_BYTES), b"")


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Give the failures of the disk and of decompression in the listener's words."""
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, UnicodeError) as error:
        raise BadTableError(name, "it is damaged or cut short, so download it again") from error
    except NotImplementedError as error:
        raise BadTableError(name, f"it is packed in an unusual way, {_BY_HAND}") from error
    except OSError as error:
        raise BadTableError(name, cause(error)) from error


class _Unpacker:
    """Holds a ZIP, with all that it contains, to the limits. Nothing is written by its name."""

    def __init__(self, name: str) -> None:
        self._name, self._bytes, self._files = name, 0, 0

    def members(self, file: IO[bytes], name: str, depth: int) -> Iterator[tuple[str, IO[bytes]]]:
        check_index(file, self._name)
        with zipfile.ZipFile(file) as archive:
            self._admit(archive.infolist(), depth)
            wanted = [member for member in archive.infolist() if _is_wanted(member.filename)]
            for member in wanted:
                # A gzipped file declares no size, and inflating is far quicker than reading.
                with reading(f"{name}/{member.filename}"), archive.open(member) as content:
                    if (plain := _gunzipped(content)) is not content:
                        self._bytes -= member.file_size
                        for piece in pieces(plain):
                            self._bytes += len(piece)
                            self._admit([], depth)
            for member in sorted(wanted, key=lambda member: member.filename):
                inner = f"{name}/{member.filename}"
                with reading(inner), archive.open(member) as content:
                    if not inner.lower().endswith(".zip"):
                        yield inner, _gunzipped(content)
                        continue
                    # A ZIP is read by seeking, which is slow in what is compressed.
                    with tempfile.TemporaryFile() as copy:
                        shutil.copyfileobj(content, copy)
                        yield from self.members(copy, inner, depth + 1)

    def _admit(self, members: list[zipfile.ZipInfo], depth: int) -> None:
        """By the sizes that it declares, beyond which `zipfile` inflates nothing."""
        self._bytes += sum(member.file_size for member in members)
        self._files += len(members)
        usual = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
        objections = {
            f"it unpacks past the limit of {LARGEST_UNPACKED / 1e9:g} GB": (
                self._bytes > LARGEST_UNPACKED
            ),
            _CROWDED: self._files > MOST_FILES,
            f"it has ZIPs more than {_DEEPEST} deep": depth > _DEEPEST,
            "it needs a password": any(member.flag_bits & 1 for member in members),
            "it is packed in an unusual way": any(m.compress_type not in usual for m in members),
        }
        for objection, holds in objections.items():
            if holds:
                raise BadTableError(self._name, f"{objection}, {_BY_HAND}")


def _is_wanted(name: str) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)
    return name.lower().endswith(_SUFFIXES) and not hidden


def _gunzipped(file: IO[bytes]) -> IO[bytes]:
    packed = file.read(2) == _GZIP
    file.seek(0)
    return cast("IO[bytes]", gzip.GzipFile(fileobj=file)) if packed else file
