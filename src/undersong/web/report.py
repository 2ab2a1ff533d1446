"""The route of the focus report."""

from dataclasses import asdict

from fastapi import APIRouter

from undersong.app.home import DEFAULT_PROFILE
from undersong.app.session import local_time
from undersong.app.station import Station
from undersong.web.views import Json, Profile


def report_routes(station: Station) -> APIRouter:
    router = APIRouter()

    @router.get("/focus/report")
    def report(profile: Profile = DEFAULT_PROFILE) -> Json:
        """The charts come with the words, so that both tell of the same moment."""
        from undersong.app.focus_report import WINDOW, find, parts
        from undersong.plots.focus import charts

        found = find(station.library, profile, local_time())
        drawn = {name: svg.decode() for name, svg in charts(found).items()}
        told = [asdict(part) | {"chart": drawn.get(part.name)} for part in parts(found)]
        return Json({"window": WINDOW, "parts": told})

    return router
