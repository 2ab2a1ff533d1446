"""The route of the activities that can be asked for."""

from fastapi import APIRouter

from undersong.app.activity import own
from undersong.app.station import Station
from undersong.web.caller import Profile
from undersong.web.views import Json


def activity_routes(station: Station) -> APIRouter:
    router = APIRouter()

    @router.get("/activities", response_model=list[own.Known])
    def activities(profile: Profile) -> Json:
        """The fourteen activities, and then the listener's own."""
        return Json(own.listing(station.library.as_heard_by(profile)))

    return router
