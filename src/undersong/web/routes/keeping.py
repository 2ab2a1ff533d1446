"""The routes by which a listener takes their data away, or erases it."""

from dataclasses import dataclass

from fastapi import APIRouter
from fastapi.responses import Response

from undersong.app.station import Station
from undersong.domain.erasure import Erasure
from undersong.store import drafts
from undersong.web.caller import Asking, Profile
from undersong.web.views import Json


@dataclass(frozen=True)
class Erased:
    erased: int


class Zip(Response):
    media_type = "application/zip"


def keeping_routes(station: Station) -> APIRouter:
    router = APIRouter()

    @router.get("/export", response_class=Zip)
    def export(profile: Profile) -> Zip:
        """The listener's history, rules and settings, as `export --no-analysis` writes them."""
        with drafts.folder(station.library.home.path) as folder:
            path = folder / "undersong.zip"
            station.library.as_heard_by(profile).export(path, analysis=False)
            saved_as = {"content-disposition": f'attachment; filename="{path.name}"'}
            return Zip(path.read_bytes(), headers=saved_as)

    @router.post("/erase", response_model=Erased)
    def erase(erasure: Erasure, caller: Asking, profile: Profile) -> Json:
        """Erase some kinds of record, or what was heard in a period, for good.

        The owner's traces are gone when this answers, and a member's within the hour.
        """
        return Json(Erased(station.erase(profile, erasure, scrub=caller.owner)))

    return router
