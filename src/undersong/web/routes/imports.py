"""The routes by which a history, a playlist or a weather table is uploaded and taken back."""

import os
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Query
from pydantic.dataclasses import dataclass

from undersong.app import importing
from undersong.app.exporting.names import portable
from undersong.app.station import Station
from undersong.domain.errors import UndersongError, cause
from undersong.store import drafts
from undersong.web.caller import Asking, Profile
from undersong.web.views import Json

# It is held in memory. A lifetime of Spotify history is about 30 MB as a ZIP.
_LARGEST_UPLOAD = 100 * 2**20

FileName = Annotated[str, Query(max_length=200, pattern=r"^[^/\\\x00]*[^/\\\x00.]$")]


@dataclass(frozen=True)
class NamedBatch:
    batch: str


def import_routes(station: Station) -> APIRouter:
    router = APIRouter(prefix="/imports", max_body_size=_LARGEST_UPLOAD)
    library_of = station.library.as_heard_by

    @router.post("", response_model=importing.Imported)
    def upload(
        content: Annotated[bytes, Body(media_type="application/octet-stream")],
        name: FileName,
        caller: Asking,
        profile: Profile,
        activity: Annotated[str | None, Query(max_length=100)] = None,
    ) -> Json:
        """Import the body as a file of this name. With an activity, it is a playlist for that."""
        with drafts.folder(station.library.home.path) as folder:
            # On Windows, "D:list" would lie on another drive, and "NUL" nowhere.
            path = Path(folder, portable(name) if os.name == "nt" else name)
            try:
                path.write_bytes(content)
                (imported,) = importing.import_files(
                    library_of(profile), [path], activity=activity, owner=caller.owner
                )
            except OSError as error:
                raise UndersongError(f"{name} cannot be kept ({cause(error)}).") from error
            except UndersongError as error:
                raise UndersongError(str(error).replace(str(path), name)) from error
        return Json(imported.as_json() | {"file": name})

    @router.post("/undo", response_model=NamedBatch)
    def undo(named: NamedBatch, profile: Profile) -> Json:
        """Take back an import."""
        return Json({"batch": importing.undo(library_of(profile), named.batch).id})

    return router
