"""The file that `export` writes: a ZIP of a manifest, and of parts with a JSON object a line."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from undersong.domain.errors import UndersongError

FORMAT = 1

_MANIFEST = "undersong.json"
# A century of imported weather is one line of 3 MB.
_LONGEST_LINE = 16 * 2**20
# A journal packs about tenfold.
_MOST_PACKING, _ALWAYS_FINE = 200, 2**20
_LINES_AT_ONCE = 1000


def write(
    path: Path, manifest: dict[str, object], parts: Iterable[tuple[str, Iterable[str]]]
) -> None:
    """To a new file, for its owner's eyes only."""
    path.touch(mode=0o600, exist_ok=False)
    with path.open("wb") as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_MANIFEST, json.dumps({"format": FORMAT} | manifest))
            for name, lines in parts:
                with archive.open(f"{name}.jsonl", "w", force_zip64=True) as part:
                    ended = (f"{line}\n" for line in lines)
                    while some := "".join(islice(ended, _LINES_AT_ONCE)):
                        part.write(some.encode())
        file.flush()
        os.fsync(file.fileno())


def is_export(path: Path) -> bool:
    """The ZIP, or the folder that some systems unpack it into unasked."""
    try:
        with _top(path) as top:
            return (top / _MANIFEST).is_file()
    except zipfile.BadZipFile:
        return False


def profile_in(path: Path) -> str | None:
    """Whose export it is, if it is one and says so."""
    if not ((path.is_file() or path.is_dir()) and is_export(path)):
        return None
    with opened(path) as archive:
        return archive.manifest.get("profile")


class Archive:
    def __init__(self, top: Path | zipfile.Path) -> None:
        self._top = top
        self.place = ""
        """How far a part has been read, as the beginning of a clause."""

    @property
    def manifest(self) -> dict[str, Any]:
        text = "".join(islice(self.read(_MANIFEST), _LINES_AT_ONCE))
        self.place = f"{_MANIFEST}: "
        found = dict(json.loads(text))
        self.place = ""
        return found

    def has(self, part: str) -> bool:
        return (self._top / f"{part}.jsonl").is_file()

    def lines(self, part: str) -> Iterator[str]:
        """None, if there is no such part."""
        return self.read(f"{part}.jsonl") if self.has(part) else iter(())

    def read(self, name: str) -> Iterator[str]:
        with (self._top / name).open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(partial(file.readline, _LONGEST_LINE), ""), 1):
                self.place = f"{name}, by line {number}: "
                if len(line) == _LONGEST_LINE:
                    raise ValueError(f"it is over {_LONGEST_LINE >> 20} MB")
                if line.strip():
                    yield line
        self.place = ""


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    """Whatever goes wrong in making sense of it meanwhile is held against the file."""
    archive = None
    try:
        with _top(path) as top:
            archive = Archive(top)
            written_in = archive.manifest["format"]
            if not isinstance(written_in, int | float):
                raise ValueError(f"the format in {_MANIFEST} is no number")
            if written_in > FORMAT:
                raise UndersongError(
                    f"{path} comes from a newer Undersong (format {written_in}, where this one "
                    f"reads up to {FORMAT}); upgrade Undersong to import it."
                )
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, *MISFITS) as error:
        detail = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:200]
        place = archive.place if archive else ""
        raise UndersongError(f"{path} is damaged ({place}{detail}); export it again.") from error


MISFITS = ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError
"""What reading a record of the wrong shape can raise."""


@contextmanager
def _top(path: Path) -> Iterator[Path | zipfile.Path]:
    with ExitStack() as stack:
        top: Path | zipfile.Path = path
        if not path.is_dir():
            archive = stack.enter_context(zipfile.ZipFile(path))
            unpacked = sum(member.file_size for member in archive.infolist())
            top = zipfile.Path(archive)
            if (top / _MANIFEST).is_file() and (
                unpacked > _MOST_PACKING * path.stat().st_size + _ALWAYS_FINE
            ):
                raise UndersongError(
                    f"{path} unpacks to over {_MOST_PACKING} times its size, as no export does; "
                    "export it again."
                )
        yield top
