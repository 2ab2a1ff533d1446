"""The route of the guides' reports."""

from dataclasses import asdict, dataclass
from typing import Literal

from fastapi import APIRouter

from undersong.app.home import DEFAULT_PROFILE
from undersong.app.report import Part
from undersong.app.report import report as make_report
from undersong.app.station import Station
from undersong.domain.clock import local_time
from undersong.web.views import Json, Profile


@dataclass(frozen=True)
class DrawnPart(Part):
    """With its chart as SVG, if it has one."""

    chart: str | None = None


@dataclass(frozen=True)
class ShownReport:
    window: str
    parts: list[DrawnPart]


def report_routes(station: Station) -> APIRouter:
    router = APIRouter()

    @router.get("/{guide}/report", response_model=ShownReport)
    def report(
        guide: Literal["focus", "activity", "mood", "weather"], profile: Profile = DEFAULT_PROFILE
    ) -> Json:
        """A guide's report. Its charts come with it, so that both tell of the same moment."""
        from undersong.plots.report import singly

        told = make_report(station.library.as_heard_by(profile), guide, local_time())
        drawn = {name: svg.decode() for name, svg in singly(told).items()}
        parts = [DrawnPart(**asdict(part), chart=drawn.get(part.name)) for part in told.parts]
        return Json(asdict(ShownReport(told.window, parts)))

    return router
