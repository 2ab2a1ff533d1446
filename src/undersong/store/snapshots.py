"""Caches of whole columns, which load a hundred times faster than the rows behind them.

A snapshot is two lines of JSON and then the bytes of arrays, which are mapped and not read. One
that is missing, stale or broken is built again, and one that cannot be written is done without.
"""

import json
import math
import mmap
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray

from undersong.domain.lookup import Lookup
from undersong.domain.words import Words
from undersong.store import drafts

Value = NDArray[Any] | Words | Lookup | tuple[object, ...]

WORTH_KEEPING = 2000
"""In rows. Fewer are read in a few milliseconds."""

CATALOG, INDEX = "catalog", "browsing"
"""The names of the two that say nothing of any listener."""

_FORMAT = 2
# Each array begins at a multiple of this many bytes, as vector instructions want.
_ALIGNED = 64


@dataclass(frozen=True, slots=True)
class Snapshots:
    folder: Path

    def load(self, name: str, key: str) -> dict[str, Any] | None:
        """What was saved under this name, if it was with this key."""
        with suppress(OSError, ValueError), self._path(name).open("rb") as file:
            if json.loads(file.readline()) == [_FORMAT, key]:
                described = json.loads(file.readline())
                arrays = _arrays(file, [layout for *_, layout in described.values()])
                pairs = zip(described.items(), arrays, strict=True)
                return {name: _joined(kind, texts, x) for (name, (kind, texts, _)), x in pairs}
        return None

    def key(self, name: str) -> str | None:
        """The one with which something was saved under this name."""
        with suppress(OSError, ValueError, TypeError), self._path(name).open("rb") as file:
            _, key = json.loads(file.readline())
            return str(key)
        return None

    def save(self, name: str, key: str, values: Mapping[str, Value]) -> None:
        parts = {name: _parted(value) for name, value in values.items()}
        described = {
            name: (kind, texts, (dtype_to_descr(x.dtype), x.shape))
            for name, (kind, texts, x) in parts.items()
        }
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, exist_ok=True)
            with drafts.folder(self.folder) as folder:
                with (draft := folder / "draft").open("wb") as file:
                    file.write(f"{json.dumps([_FORMAT, key])}\n{json.dumps(described)}\n".encode())
                    for *_, numbers in parts.values():
                        file.write(bytes(-file.tell() % _ALIGNED))
                        numbers.tofile(file)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(self._path(name))

    def drop(self, but: Iterable[str] = ()) -> None:
        """Empty the folder of all else that is in it too, bar the snapshots of these names."""
        for path in set(self.folder.glob("*")).difference(map(self._path, but)):
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def _path(self, name: str) -> Path:
        return self.folder / sha256(name.encode(errors="replace")).hexdigest()[:16]


def _arrays(file: BinaryIO, layouts: list[Any]) -> Iterator[NDArray[Any]]:
    """Those in the rest of the file. Only what is used is read, and processes share it."""
    start = file.tell()
    memory: mmap.mmap | bytearray
    if os.name == "posix":
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    else:  # A mapped file could be neither replaced nor erased.
        memory = bytearray(start) + file.read()
    for description, shape in layouts:
        start += -start % _ALIGNED
        array = np.frombuffer(memory, descr_to_dtype(description), math.prod(shape), start)
        start += array.nbytes
        yield array.reshape(shape)


def _parted(value: Value) -> tuple[str, Sequence[object], NDArray[Any]]:
    """Its kind, what goes into the JSON, and its array."""
    match value:
        case Words():
            return "words", value.distinct, value.codes
        case Lookup():
            return "index", (), value.table
        case tuple():
            return "tuple", value, np.zeros(0)
    return "array", (), value


def _joined(kind: str, texts: list[str], numbers: NDArray[Any]) -> Value:
    match kind:
        case "words":
            return Words(numbers, tuple(texts))
        case "index":
            return Lookup(numbers)
        case "tuple":
            return tuple(texts)
    return numbers
