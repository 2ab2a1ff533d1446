"""The routes that make MPD the output."""

from fastapi import APIRouter
from pydantic.dataclasses import dataclass

from undersong.app.station import Station
from undersong.connect.mpd.address import Address
from undersong.web.caller import OWNER_ONLY, Profile
from undersong.web.views import Json


@dataclass(frozen=True)
class WantedMpd:
    address: Address | None = None


@dataclass(frozen=True)
class KnownMpd:
    address: str | None


def mpd_routes(station: Station) -> APIRouter:
    router = APIRouter(prefix="/mpd", dependencies=OWNER_ONLY)

    @router.get("", response_model=KnownMpd)
    def known(profile: Profile) -> Json:
        """The MPD that the profile plays through, or last did while this server has run."""
        address = station.mpd.address(profile)
        return Json({"address": str(address) if address else None})

    @router.post("", response_model=KnownMpd)
    def attach(wanted: WantedMpd, profile: Profile) -> Json:
        """Make this MPD the output, or with no address the last one."""
        station.mpd.attach(profile, wanted.address)
        return known(profile)

    return router
