"""The routes of playlists: making one, and downloading and rating the last."""

from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Response
from pydantic.dataclasses import dataclass

from undersong.app import last_list
from undersong.app.exporting.names import portable
from undersong.app.home import DEFAULT_PROFILE
from undersong.app.session import local_time
from undersong.app.station import Station
from undersong.connect.playlists import FORMATS, render
from undersong.domain.situation import Situation
from undersong.web.views import FINITE, Json, Profile


@dataclass(frozen=True, config=FINITE)
class Order:
    situation: Situation
    tracks: int | None = None


@dataclass(frozen=True)
class Rating:
    entry: str
    suits: bool


def list_routes(station: Station) -> APIRouter:
    router = APIRouter(prefix="/lists")
    database = station.library.database

    @router.post("")
    def make(order: Order, profile: Profile = DEFAULT_PROFILE) -> Json:
        """From the folders that the session plays. It becomes the last list."""
        library, within = station.library.as_heard_by(profile), station.session(profile).within
        made = library.playlist(order.situation, within=within, tracks=order.tracks)
        size = {"tracks": len(made.picks), "length_s": made.length_s}
        return Json(size | {"short": made.short, "notices": made.notices})

    @router.get("/last")
    def last(profile: Profile = DEFAULT_PROFILE) -> Json:
        found = last_list.last(database, profile)
        return Json(found and _list_view(found))

    @router.get("/last.{form}")
    def download(form: str, profile: Profile = DEFAULT_PROFILE) -> Response:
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

    @router.post("/last/rate")
    def rate(rating: Rating, profile: Profile = DEFAULT_PROFILE) -> Json:
        last_list.rate(database, profile, rating.entry, rating.suits, local_time())
        return Json({"entry": rating.entry, "suits": rating.suits})

    return router


def _list_view(found: last_list.LastList) -> dict[str, Any]:
    return {
        "title": found.title,
        "activity": found.activity,
        "at": found.at.isoformat(),
        "items": [
            {"entry": x.entry, "name": x.track.name, "artist": x.track.artist, "suits": x.suits}
            for x in found.items
        ],
    }
