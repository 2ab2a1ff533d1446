"""The routes of OpenSubsonic servers. A secret comes in, and never goes out."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field, SecretStr
from pydantic.dataclasses import dataclass

from undersong.app import servers
from undersong.app.station import Station
from undersong.web.caller import OWNER_ONLY, Profile
from undersong.web.routes.folders import Text, keep_to_known_folders, start_if_empty
from undersong.web.views import Json


@dataclass(frozen=True, kw_only=True)
class NewServer:
    url: Text
    user: Text | None = None
    """With none, the secret is an API key."""
    secret: Annotated[SecretStr, Field(max_length=4096)]
    name: Text | None = None
    certificate: Annotated[str, Field(max_length=2**20)] | None = None
    """To trust, as PEM."""


@dataclass(frozen=True)
class NamedServer:
    name: Text


@dataclass(frozen=True)
class Scrobbling:
    name: Text
    on: bool


@dataclass(frozen=True)
class KnownServers:
    servers: list[servers.KnownServer]


def server_routes(station: Station) -> APIRouter:
    router = APIRouter(prefix="/servers", dependencies=OWNER_ONLY)
    database = station.library.database

    @router.get("", response_model=KnownServers)
    def listing() -> Json:
        """The library's servers, as they were last seen. None is waited for."""
        return Json(KnownServers(servers.shown(database)))

    @router.post("/add", response_model=KnownServers)
    def add(new: NewServer, profile: Profile) -> Json:
        """Sign in to a server and scan it. One that is known is given the new login."""
        added = servers.add(
            database,
            profile,
            new.url,
            user=new.user,
            secret=new.secret.get_secret_value(),
            name=new.name,
            authority=new.certificate,
        )
        station.upkeep.scan((added.path,))
        start_if_empty(station, profile)
        return listing()

    @router.post("/remove", response_model=KnownServers)
    def remove(server: NamedServer, profile: Profile) -> Json:
        """Drop a server and its secret, and stop publishing there. History stays."""
        servers.remove(database, server.name)
        station.publisher.take_note()
        keep_to_known_folders(station, profile)
        return listing()

    @router.post("/scrobble", response_model=KnownServers)
    def scrobble(wish: Scrobbling) -> Json:
        """Tell a server what its profile hears from now on, or stop."""
        servers.set_scrobbling(database, wish.name, wish.on)
        return listing()

    return router
