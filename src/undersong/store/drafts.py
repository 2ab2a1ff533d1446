"""Folders for work in progress, which do not outlast a process that is killed.

A draft may hold a listener's history, so one that was abandoned must not escape an erasure. Each
has a lock beside it, which the system releases when its holder dies.
"""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = ".undersong-draft-"


@contextmanager
def folder(within: Path) -> Iterator[Path]:
    """An empty folder that only its owner can read, for as long as the block lasts."""
    path = within / f"{_PREFIX}{secrets.token_hex(8)}"
    with FileLock(path.with_suffix(".lock"), thread_local=False):
        try:
            path.mkdir(mode=0o700)
            yield path
        finally:
            _remove(path)


def sweep(within: Path) -> None:
    """Remove the drafts here that nobody is working on."""
    for path in {found.with_suffix("") for found in within.glob(f"{_PREFIX}*")}:
        with suppress(OSError), FileLock(path.with_suffix(".lock"), blocking=False):
            _remove(path)


def _remove(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
    # Windows refuses, and there the lock removes its own file.
    with suppress(OSError):
        path.with_suffix(".lock").unlink()
