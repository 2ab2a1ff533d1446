"""The routes that switch sensing."""

from dataclasses import dataclass

from fastapi import APIRouter, HTTPException

from undersong.app.station import Station
from undersong.web.caller import OWNER_ONLY, Profile, Visiting
from undersong.web.shapes import StateView
from undersong.web.views import Json, state_of


@dataclass(frozen=True)
class Consent:
    proxy: bool = False


def sensing_routes(station: Station) -> APIRouter:
    router = APIRouter(prefix="/sensing", dependencies=OWNER_ONLY)

    def answer(profile: str) -> Json:
        station.news.announce()
        return state_of(station, profile)

    @router.post("/on", response_model=StateView)
    def turn_on(consent: Consent, visit: Visiting, profile: Profile) -> Json:
        """Turn sensing on for this profile, whose listener must be at the server's own computer."""
        if not visit.arrival.local:
            raise HTTPException(403, "Sensing watches the server's own keyboard; turn it on there.")
        station.sensing.turn_on(profile, proxy=consent.proxy)
        return answer(profile)

    @router.post("/off", response_model=StateView)
    def turn_off(profile: Profile) -> Json:
        """Turn sensing off."""
        station.sensing.turn_off()
        return answer(profile)

    @router.post("/erase", response_model=StateView)
    def erase(profile: Profile) -> Json:
        """Erase all that sensing has kept."""
        station.sensing.erase()
        return answer(profile)

    return router
