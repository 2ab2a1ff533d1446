"""The routes of playlists: making one, and downloading and rating the last."""

from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Response
from pydantic.dataclasses import dataclass

from undersong.app import last_list
from undersong.app.exporting.names import portable
from undersong.app.station import Station
from undersong.connect.playlists import FORMATS, render
from undersong.domain.clock import local_time
from undersong.domain.situation import Situation
from undersong.web.caller import Profile
from undersong.web.shapes import binary
from undersong.web.views import FINITE, Json

_FILES = binary(*(form.media_type for form in FORMATS.values()))


@dataclass(frozen=True, config=FINITE)
class Order:
    situation: Situation
    tracks: int | None = None


@dataclass(frozen=True)
class Rating:
    entry: str
    suits: bool


@dataclass(frozen=True)
class MadeList:
    tracks: int
    length_s: float
    short: bool
    notices: tuple[str, ...]


@dataclass(frozen=True)
class ListItem:
    entry: str
    name: str
    artist: str | None
    suits: bool | None


@dataclass(frozen=True)
class ShownList:
    title: str
    activity: str | None
    at: str
    items: list[ListItem]


def list_routes(station: Station) -> APIRouter:
    router = APIRouter(prefix="/lists")
    database = station.library.database

    @router.post("", response_model=MadeList)
    def make(order: Order, profile: Profile) -> Json:
        """Make a playlist from the folders that the session plays. It becomes the last list."""
        library, within = station.library.as_heard_by(profile), station.session(profile).within
        made = library.playlist(order.situation, within=within, tracks=order.tracks)
        return Json(MadeList(len(made.picks), made.length_s, made.short, made.notices))

    @router.get("/last", response_model=ShownList | None)
    def last(profile: Profile) -> Json:
        """The last list, with its ratings."""
        found = last_list.last(database, profile)
        return Json(found and _list_view(found))

    @router.get("/last.{form}", response_class=Response, responses=_FILES)
    def download(form: str, profile: Profile) -> Response:
        """The last list as a file: m3u8, pls, xspf or csv."""
        if form not in FORMATS:
            raise HTTPException(404, f"A list is written as one of {', '.join(FORMATS)}.")
        if not (found := last_list.last(database, profile)):
            raise HTTPException(404, "No list has been written yet; make one first.")
        name = quote(f"{portable(found.title)}.{form}")
        return Response(
            render([item.track for item in found.items], form, title=found.title),
            media_type=FORMATS[form].media_type,
            headers={"content-disposition": f"attachment; filename*=utf-8''{name}"},
        )

    @router.post("/last/rate", response_model=Rating)
    def rate(rating: Rating, profile: Profile) -> Json:
        """Say whether an entry of the last list suits it."""
        last_list.rate(database, profile, rating.entry, rating.suits, local_time())
        return Json(rating)

    return router


def _list_view(found: last_list.LastList) -> ShownList:
    items = [ListItem(x.entry, x.track.name, x.track.artist, x.suits) for x in found.items]
    return ShownList(found.title, found.activity, found.at.isoformat(), items)
