"""The route that erases mood history."""

from fastapi import APIRouter

from undersong.app.home import DEFAULT_PROFILE
from undersong.app.station import Station
from undersong.web.views import Json, Profile


def mood_routes(station: Station) -> APIRouter:
    router = APIRouter(prefix="/mood")

    @router.post("/erase")
    def erase(profile: Profile = DEFAULT_PROFILE) -> Json:
        return Json({"erased": station.erase_mood(profile)})

    return router
