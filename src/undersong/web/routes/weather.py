"""The routes of the weather, and of the places whose weather it is."""

from dataclasses import asdict
from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field
from pydantic.dataclasses import dataclass

from undersong.app.station import Station
from undersong.app.weather import places, supply
from undersong.app.weather.outlook import Outlook, outlook
from undersong.domain.clock import local_time
from undersong.domain.place import Place, Stay
from undersong.web.caller import Asking, Profile
from undersong.web.views import FINITE, Json

Name = Annotated[str, Field(min_length=1, max_length=200)]


@dataclass(frozen=True)
class Search:
    words: Name


@dataclass(frozen=True, config=FINITE)
class Sojourn:
    """A stay as JSON has it, with null for an open end."""

    name: Name
    latitude: float
    longitude: float
    first: date | None = None
    last: date | None = None

    def stay(self) -> Stay:
        place = Place.near(self.latitude, self.longitude, self.name)
        return Stay(place, self.first or date.min, self.last or date.max)


@dataclass(frozen=True)
class ShownWeather(Outlook):
    stays: list[Sojourn]
    notice: str | None


def weather_routes(station: Station) -> APIRouter:
    router = APIRouter(prefix="/weather")
    database = station.library.database

    def answer(profile: str, *, insistent: bool) -> Json:
        now = local_time()
        notice = supply.refresh(database, profile, now, past=False, insistent=insistent)
        stays = [_stay_view(stay) for stay in places.stays(database, profile)]
        return Json(asdict(outlook(database, profile, now)) | {"stays": stays, "notice": notice})

    def after_change(profile: str) -> Json:
        answered = answer(profile, insistent=True)
        station.refresh_weather()
        return answered

    @router.get("", response_model=ShownWeather)
    def today(profile: Profile) -> Json:
        """The weather now and ahead. With no place set, nothing is sent anywhere."""
        return answer(profile, insistent=False)

    @router.post("/search", response_model=list[Place])
    def search(search: Search) -> Json:
        """The places that a name or coordinates can mean, likeliest first."""
        return Json(places.search(database, search.words, local_time()))

    @router.post("/place", response_model=ShownWeather)
    def add(sojourn: Sojourn, profile: Profile) -> Json:
        """Say where the listener lives, or was between two days."""
        places.add(database, profile, sojourn.stay(), local_time())
        return after_change(profile)

    @router.post("/forget", response_model=ShownWeather)
    def forget(sojourn: Sojourn, caller: Asking, profile: Profile) -> Json:
        """Erase a stay, with the weather that was fetched for it."""
        stay = sojourn.stay()
        places.forget(database, profile, stay.place.name, stay.first, stay.last, scrub=caller.owner)
        return after_change(profile)

    return router


def _stay_view(stay: Stay) -> dict[str, Any]:
    first, last = stay.ends
    return asdict(stay.place) | {"first": first, "last": last}
