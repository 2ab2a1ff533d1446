"""The route of the guides' reports."""

import asyncio
from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool

from undersong.app.experiments import Experiments
from undersong.app.report import Conduct, Part
from undersong.app.report import report as make_report
from undersong.app.station import Station
from undersong.domain.clock import local_time
from undersong.plots.report import singly
from undersong.web.caller import Profile
from undersong.web.views import Json


@dataclass(frozen=True)
class DrawnPart(Part):
    """With its chart as SVG, if it has one."""

    chart: str | None = None


@dataclass(frozen=True)
class ShownReport:
    window: str
    parts: list[DrawnPart]
    pending: bool


def report_routes(station: Station) -> APIRouter:
    router, experiments = APIRouter(), Experiments()
    # One experiment at a time. Those who wait for their turn hold no thread that a press needs.
    turn = asyncio.Lock()

    def shown(guide: str, profile: str, conduct: Conduct) -> ShownReport:
        told = make_report(station.library.as_heard_by(profile), guide, local_time(), conduct)
        drawn = singly(told)
        parts = [
            DrawnPart(x.name, x.title, x.text, x.tables, drawn.get(x.name)) for x in told.parts
        ]
        return ShownReport(told.window, parts, told.pending)

    @router.get("/{guide}/report", response_model=ShownReport)
    async def report(
        guide: Literal["focus", "activity", "mood", "weather"],
        profile: Profile,
        whole: bool = False,
    ) -> Json:
        """A guide's report. Its charts come with it, so that both tell of the same moment.

        While it is `pending`, some parts await a long experiment. `whole=true` runs that and waits.
        """
        told = await run_in_threadpool(shown, guide, profile, experiments.kept)
        if whole and told.pending:
            async with turn:
                told = await run_in_threadpool(shown, guide, profile, experiments.awaited)
        return Json(told)

    return router
