"""Bringing in histories, playlists and weather tables, and taking an import back."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from undersong.app.home import Folder
from undersong.app.importing.result import Imported
from undersong.app.session import local_time
from undersong.store import imports

if TYPE_CHECKING:
    from undersong.app.library import Library

__all__ = ["Imported", "batches", "import_files", "undo"]


def import_files(
    library: "Library",
    paths: Iterable[Folder],
    *,
    activity: str | None = None,
    date_order: str | None = None,
    units: str | None = None,
) -> Iterator[Imported]:
    """Import each file as its result is asked for. One that raises has left nothing behind.

    A folder or a ZIP is one history, but with an `activity` a folder stands for its playlists.
    """
    from undersong.app.importing.dispatch import import_file, named_by

    for given in paths:
        for path in named_by(Path(given).expanduser(), activity):
            yield import_file(library, path, local_time(), activity, date_order, units)


def batches(library: "Library") -> list[imports.Batch]:
    """The profile's imports, oldest first, with those that were undone."""
    with library.database.read() as db:
        return imports.batches(db, library.profile)


def undo(library: "Library", batch: str | None = None) -> imports.Batch:
    """Take back the import with this id, or else the latest."""
    with library.database.write() as db:
        return imports.undo(db, library.profile, batch, local_time())
