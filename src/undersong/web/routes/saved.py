"""The routes of saved situations."""

from fastapi import APIRouter
from pydantic.dataclasses import dataclass

from undersong.app import saved
from undersong.app.station import Station
from undersong.domain.clock import local_time
from undersong.domain.situation import Situation
from undersong.web.caller import Profile
from undersong.web.views import FINITE, Json


@dataclass(frozen=True)
class SavedName:
    name: str


@dataclass(frozen=True, config=FINITE)
class Saving(SavedName):
    situation: Situation
    when: tuple[str, ...] = ()
    """The times at which it plays unasked, such as "mon-fri 9:00-12:00"."""


@dataclass(frozen=True, kw_only=True)
class ShownSituation(Saving):
    title: str


def saved_routes(station: Station) -> APIRouter:
    router, database = APIRouter(prefix="/situations"), station.library.database

    @router.get("", response_model=list[ShownSituation])
    def listing(profile: Profile) -> Json:
        """The saved situations, by name."""
        return Json([x.as_json() for x in saved.every(database, profile)])

    @router.post("", response_model=list[ShownSituation])
    def save(new: Saving, profile: Profile) -> Json:
        """Save a situation, in place of any of that name."""
        station.library.as_heard_by(profile).save_situation(new.name, new.situation, when=new.when)
        return listing(profile)

    @router.post("/forget", response_model=list[ShownSituation])
    def forget(old: SavedName, profile: Profile) -> Json:
        """Forget a saved situation."""
        saved.forget(database, profile, old.name, local_time())
        return listing(profile)

    return router
