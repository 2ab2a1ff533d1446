"""The route by which the demo hands over to the listener's own music."""

from fastapi import APIRouter
from pydantic.dataclasses import dataclass
from starlette.background import BackgroundTask

from undersong.app.station import Station
from undersong.domain.errors import UndersongError
from undersong.web.address import link_token
from undersong.web.caller import OWNER_ONLY
from undersong.web.routes.folders import NamedFolder
from undersong.web.views import Json


@dataclass(frozen=True)
class Handover:
    token: str
    """In the link of the player that is about to answer on this port."""


def welcome_routes(station: Station) -> APIRouter:
    router = APIRouter(dependencies=OWNER_ONLY)

    @router.post("/welcome", response_model=Handover)
    def leave_demo(folder: NamedFolder) -> Json:
        """End the demo, and play this folder from the listener's own library."""
        if (welcome := station.welcome) is None:
            raise UndersongError("This is not the demo; add the folder to the library instead.")
        address = welcome.choose(folder.path)
        return Json({"token": link_token(address)}, background=BackgroundTask(welcome.stop_demo))

    return router
