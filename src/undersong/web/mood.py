"""The route that erases mood history."""

from dataclasses import asdict, dataclass

from fastapi import APIRouter

from undersong.app.home import DEFAULT_PROFILE
from undersong.app.station import Station
from undersong.web.views import Json, Profile


@dataclass(frozen=True)
class Erased:
    erased: int


def mood_routes(station: Station) -> APIRouter:
    router = APIRouter(prefix="/mood")

    @router.post("/erase", response_model=Erased)
    def erase(profile: Profile = DEFAULT_PROFILE) -> Json:
        """End any journey, and erase all mood history."""
        return Json(asdict(Erased(station.erase_mood(profile))))

    return router
