"""The route of the guides' reports."""

from dataclasses import asdict
from importlib import import_module
from typing import Literal

from fastapi import APIRouter

from undersong.app.home import DEFAULT_PROFILE
from undersong.app.session import local_time
from undersong.app.station import Station
from undersong.web.views import Json, Profile


def report_routes(station: Station) -> APIRouter:
    router = APIRouter()

    @router.get("/{guide}/report")
    def report(
        guide: Literal["focus", "activity", "mood", "weather"], profile: Profile = DEFAULT_PROFILE
    ) -> Json:
        """The charts come with the words, so that both tell of the same moment."""
        from undersong.plots.report import singly

        teller = import_module(f"undersong.app.{guide}.report")
        found = teller.find(station.library, profile, local_time())
        parts = teller.parts(found)
        charts = import_module(f"undersong.plots.{guide}").CHARTS
        drawn = {name: svg.decode() for name, svg in singly(charts, found, parts).items()}
        told = [asdict(part) | {"chart": drawn.get(part.name)} for part in parts]
        return Json({"window": teller.WINDOW, "parts": told})

    return router
