"""Telling what a file is: by its name where that leaves no doubt, and otherwise by its content."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from undersong.app.importing.history import import_history
from undersong.app.importing.playlists import import_playlist
from undersong.app.importing.result import Imported
from undersong.app.importing.weather import import_weather
from undersong.connect.archive import is_export
from undersong.connect.histories import check_header, is_bundle, is_history, unpacking
from undersong.connect.playlists import FORMATS, form_of, is_playlist
from undersong.connect.playlists.table import is_listing
from undersong.connect.tables import read_table
from undersong.connect.weather_tables import is_weather
from undersong.domain.errors import UndersongError

if TYPE_CHECKING:
    from undersong.app.library import Library


def named_by(path: Path, activity: str | None) -> list[Path]:
    """The path itself, or for an activity the playlists in a folder."""
    if not path.exists():
        raise UndersongError(f"{path} does not exist; check the name.")
    if activity is None or not path.is_dir():
        return [path]
    if found := sorted(x for x in path.glob("[!.]*") if form_of(x) in FORMATS and x.is_file()):
        return found
    raise UndersongError(f"{path} has no playlist in it; name the playlists themselves.")


def import_file(
    library: "Library",
    path: Path,
    at: datetime,
    activity: str | None,
    date_order: str | None,
    units: str | None,
    *,
    owner: bool,
) -> Imported:
    if not path.is_dir() and not path.is_file():
        raise UndersongError(f"{path} is a pipe or a device; save it as a file and import that.")
    if activity is None and _is_export(path):
        from undersong.app.keeping.merge import merge

        return merge(library, path, owner=owner)
    bundle = is_bundle(path)
    if activity is not None and (bundle or form_of(path) in ("json", "jsonl")):
        raise UndersongError(f"{path} is no playlist; import a history without --activity.")
    if not bundle and (activity is not None or is_playlist(path)):
        return import_playlist(library, path, activity, at)
    whose = library.database, library.profile
    if bundle or is_history(path):
        return import_history(*whose, path, at, date_order=date_order)
    table = read_table(path)
    if is_weather(table):
        return import_weather(*whose, table, at, date_order=date_order, units=units)
    if is_listing(table):
        return import_playlist(library, path, activity, at)
    check_header(table)
    raise UndersongError(
        f"{path} is not a history, a playlist or the weather; a table needs a header with date, "
        "artist and title for plays, or with date, temperature and rainfall for the weather."
    )


def _is_export(path: Path) -> bool:
    """This is the first look at any file, which may be unreadable, or a damaged or crowded ZIP."""
    with unpacking.reading(str(path)):
        if path.is_file():
            with path.open("rb") as file:
                unpacking.check_index(file, str(path))
        return is_export(path)
