"""The record, kept on a device, of the files that one list has put there.

Anyone may have written it, so it proves nothing by itself. A file is ours only if it lies in the
folder, has a name that we might have given, and still holds the very bytes on record.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from unicodedata import normalize

from undersong.audio.reading.formats import SUFFIXES
from undersong.connect.playlists import FORMATS, form_of
from undersong.connect.writing import replace_file

# Two lists of 10,000 tracks, the old and the new, take less than half of this.
_LARGEST_FILE = 50_000_000
_NUMBERED = re.compile(r"\d{2,} ")


@dataclass(frozen=True, slots=True)
class Copy:
    name: str
    digest: str
    origin: str
    """Stands for what it was made from and how, so that it need not be made again."""


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Manifest:
    def __init__(self, folder: Path, key: str) -> None:
        self._path = folder / f".undersong-{key}.json"

    def intact(self) -> list[Copy]:
        """The files on record that nobody has changed or replaced."""
        recorded: dict[str, dict[str, Copy]] = {}
        for copy in self._read():
            recorded.setdefault(normalize("NFC", copy.name), {})[copy.digest] = copy
        intact = []
        for path in self._path.parent.iterdir():
            # macOS gives a name back decomposed, however it was written.
            versions = recorded.get(normalize("NFC", path.name))
            if versions and _may_be_ours(path) and (found := versions.get(digest_of(path))):
                intact.append(replace(found, name=path.name))
        return intact

    def save(self, copies: Iterable[Copy]) -> None:
        replace_file(self._path, json.dumps([asdict(copy) for copy in copies]).encode())

    def _read(self) -> list[Copy]:
        """A manifest that makes no sense lays claim to nothing."""
        if not _is_plain(self._path) or self._path.stat().st_size > _LARGEST_FILE:
            return []
        try:
            records = json.loads(self._path.read_bytes())
            return [Copy(*(str(r[key]) for key in ("name", "digest", "origin"))) for r in records]
        except (ValueError, TypeError, KeyError, RecursionError):
            return []


def _may_be_ours(path: Path) -> bool:
    numbered = _NUMBERED.match(path.name) and path.suffix in SUFFIXES
    return bool(numbered or form_of(path) in FORMATS) and _is_plain(path)


def _is_plain(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()
