"""The routes of the library's folders and exclusions, and of picking a folder."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field
from pydantic.dataclasses import dataclass

from undersong.app import folders, picker
from undersong.app.station import Station
from undersong.app.watching.watcher import Means
from undersong.domain.situation import Situation
from undersong.store import census, roots
from undersong.web.caller import OWNER_ONLY, Profile
from undersong.web.views import Json

_LONGEST_PATH = 4096

Text = Annotated[str, Field(min_length=1, max_length=_LONGEST_PATH)]


@dataclass(frozen=True)
class NamedFolder:
    path: Text


@dataclass(frozen=True)
class Rescan:
    path: Text | None = None


@dataclass(frozen=True)
class Exclusion:
    pattern: Text


@dataclass(frozen=True, kw_only=True)
class KnownFolder:
    path: str
    reachable: bool
    trouble: str | None
    files: int
    watch: Means | None
    """How changes are noticed, once it has been listed."""


@dataclass(frozen=True)
class KnownFolders:
    folders: list[KnownFolder]
    exclusions: list[str]


def folder_routes(station: Station) -> APIRouter:
    router = APIRouter(prefix="/folders", dependencies=OWNER_ONLY)
    database, upkeep = station.library.database, station.upkeep

    @router.get("", response_model=KnownFolders)
    def listing() -> Json:
        """The library's folders and exclusions. No drive is waited for."""
        with database.read() as db:
            every = [(x, census.size(db, x.id)) for x in roots.every(db) if not x.server]
            patterns = roots.exclusions(db)
        known = [
            KnownFolder(
                path=str(root.path),
                reachable=root.reachable,
                trouble=None if root.reachable else upkeep.offline.get(root.path),
                files=files,
                watch=upkeep.means(root.path),
            )
            for root, files in every
        ]
        return Json(KnownFolders(known, patterns))

    @router.get("/browse", response_model=picker.Contents)
    def browse(path: Annotated[str, Query(max_length=_LONGEST_PATH)] = "") -> Json:
        """The subfolders of a folder on this machine. With no path, those of the music folder."""
        return Json(picker.look_into(database, path))

    @router.post("/add", response_model=KnownFolders)
    def add(folder: NamedFolder, profile: Profile) -> Json:
        """Add a folder and scan it. A session with nothing to play starts on it."""
        upkeep.scan(folders.remember(database, [folder.path]))
        start_if_empty(station, profile)
        return listing()

    @router.post("/forget", response_model=KnownFolders)
    def forget(folder: NamedFolder, profile: Profile) -> Json:
        """Drop a folder. Its files and their history stay."""
        folders.forget(database, [folder.path])
        upkeep.look_now()
        keep_to_known_folders(station, profile)
        return listing()

    @router.post("/exclude", response_model=KnownFolders)
    def exclude(exclusion: Exclusion) -> Json:
        """Leave out what matches a pattern."""
        folders.exclude(database, [exclusion.pattern])
        return rescan(Rescan())

    @router.post("/include", response_model=KnownFolders)
    def include(exclusion: Exclusion) -> Json:
        """Take back an exclusion."""
        folders.include_again(database, [exclusion.pattern])
        return rescan(Rescan())

    @router.post("/rescan", response_model=KnownFolders)
    def rescan(wish: Rescan) -> Json:
        """Scan a folder of the library now, or with no path, all of them."""
        upkeep.scan((folders.inside(database, wish.path),) if wish.path else ())
        upkeep.look_now()
        return listing()

    return router


def start_if_empty(station: Station, profile: str) -> None:
    if not station.session(profile).playable:
        _play_from(station, profile, ())


def keep_to_known_folders(station: Station, profile: str) -> None:
    with station.library.database.read() as db:
        left = tuple(x for x in station.session(profile).within if roots.branches(db, (x,)))
    _play_from(station, profile, left)


def _play_from(station: Station, profile: str, within: tuple[Path, ...]) -> None:
    if (session := station.session(profile)).within != within:
        session.redirect(Situation(), within)
        station.news.announce()
