"""Caches of whole columns, which load a hundred times faster than the rows behind them.

A snapshot is a line of JSON and then NumPy arrays. One that is missing, stale or broken is built
again, and one that cannot be written is done without.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

WORTH_KEEPING = 2000
"""In rows. Fewer are read in a few milliseconds."""


@dataclass(frozen=True, slots=True)
class Snapshots:
    folder: Path

    def load(self, name: str, key: str) -> dict[str, Any] | None:
        """What was saved under this name, if it was with this key."""
        with suppress(OSError, ValueError, EOFError), self._path(name).open("rb") as file:
            if json.loads(file.readline()) == key:
                plain, arrays = json.loads(file.readline())
                return {**plain, **{column: np.load(file) for column in arrays}}
        return None

    def save(self, name: str, key: str, values: Mapping[str, Any]) -> None:
        """Each value is an array or can be written as JSON."""
        arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
        plain = {name: value for name, value in values.items() if name not in arrays}
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.folder) as drafts:
                with (draft := Path(drafts, "draft")).open("wb") as file:
                    file.write(f"{json.dumps(key)}\n{json.dumps([plain, list(arrays)])}\n".encode())
                    for array in arrays.values():
                        np.save(file, array, allow_pickle=False)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(self._path(name))

    def drop(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _path(self, name: str) -> Path:
        return self.folder / sha256(name.encode(errors="replace")).hexdigest()[:16]
