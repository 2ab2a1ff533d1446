"""The routes of published playlists. Each names a file or a service, so all are the owner's."""

from fastapi import APIRouter
from pydantic.dataclasses import dataclass

from undersong.app import servers
from undersong.app.front.publications import Publications
from undersong.app.publishing.shown import Published
from undersong.app.station import Station
from undersong.domain.publication import Outlet
from undersong.domain.situation import Situation
from undersong.web.caller import OWNER_ONLY, Profile
from undersong.web.views import FINITE, Json


@dataclass(frozen=True)
class PublishedName:
    name: str


@dataclass(frozen=True, config=FINITE)
class Publishing(PublishedName):
    target: Outlet
    situation: Situation | None = None
    saved: str | None = None
    """A saved situation, which is looked up at each refresh."""
    tracks: int | None = None
    schedule: str | None = None
    """Such as "6h" or "7:00"."""


@dataclass(frozen=True)
class Stopping(PublishedName):
    remove: bool = False
    """Whether to delete the playlist too."""


@dataclass(frozen=True)
class PublishedLists:
    publications: list[Published]
    servers: list[str]
    """The Subsonic servers that can be targets."""


def publication_routes(station: Station) -> APIRouter:
    router = APIRouter(prefix="/publications", dependencies=OWNER_ONLY)

    def of(profile: str) -> Publications:
        return Publications(station.library.as_heard_by(profile))

    def changed(profile: str) -> Json:
        station.publisher.take_note()
        return listing(profile)

    @router.get("", response_model=PublishedLists)
    def listing(profile: Profile) -> Json:
        """The playlists that are kept fresh, by name."""
        known = [server.name for server in servers.every(station.library.database)]
        return Json({"publications": [x.as_json() for x in of(profile)], "servers": known})

    @router.post("", response_model=PublishedLists)
    def publish(new: Publishing, profile: Profile) -> Json:
        """Publish a playlist at once, in place of any of that name."""
        of(profile).publish(
            new.name,
            new.target,
            new.situation,
            saved=new.saved,
            tracks=new.tracks,
            schedule=new.schedule,
        )
        return changed(profile)

    @router.post("/refresh", response_model=PublishedLists)
    def refresh(known: PublishedName, profile: Profile) -> Json:
        """Give a published playlist new tracks now."""
        of(profile).refresh(known.name)
        return changed(profile)

    @router.post("/stop", response_model=PublishedLists)
    def stop(old: Stopping, profile: Profile) -> Json:
        """Stop keeping a playlist fresh."""
        of(profile).stop(old.name, remove=old.remove)
        return changed(profile)

    return router
