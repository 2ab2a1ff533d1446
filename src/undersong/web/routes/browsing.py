"""The routes of search, of artists and albums, of the map, and of playing what they find."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Response
from pydantic import Field
from pydantic.dataclasses import dataclass

from undersong.app.browsing import atlas, pages
from undersong.app.browsing.shown import Page, ShownAlbum, ShownArtist, ShownTrack
from undersong.app.station import Station
from undersong.domain.region import Plane, Region
from undersong.domain.situation import Situation
from undersong.mix.events import When
from undersong.web.caller import Profile
from undersong.web.shapes import StateView, binary
from undersong.web.views import Json, state_of

Key = Annotated[str, Path(pattern="^[0-9a-f]{16}$")]
Words = Annotated[str, Query(max_length=500)]


@dataclass(frozen=True)
class Queueing:
    tracks: Annotated[tuple[str, ...], Field(min_length=1)]
    when: When = "later"
    gapless: bool = False
    """Whether they are an album, which plays without gaps and at one gain."""
    albums: tuple[str | None, ...] = ()
    """For each track, the album that it was shown on, which tells its copies apart."""


def _part(
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    limit: Annotated[int, Query(ge=0, le=500)] = 50,
) -> slice:
    return slice(offset, offset + limit)


Part = Annotated[slice, Depends(_part)]


def browsing_routes(station: Station) -> APIRouter:
    router, browser = APIRouter(), station.browser

    @router.get("/search", response_model=pages.Results)
    def search(part: Part, q: Words = "") -> Json:
        """Artists, albums and tracks, best first, whatever the accents and typing errors."""
        return Json(pages.results(browser.index, q, part))

    @router.get("/artists", response_model=Page[ShownArtist])
    def artists(part: Part, start: Words = "") -> Json:
        """The artists by name, from the first that is not before `start`."""
        return Json(pages.artists(browser.index, start, part))

    @router.get("/artists/{key}", response_model=pages.ArtistPage)
    def artist(key: Key, part: Part) -> Json:
        """An artist's albums, and their tracks on the albums of others."""
        return Json(pages.of_artist(browser.index, key, part))

    @router.get("/artists/{key}/tracks", response_model=Page[ShownTrack])
    def artists_tracks(key: Key, part: Part) -> Json:
        """All of an artist's tracks, album by album from the oldest."""
        return Json(pages.tracks_of_artist(browser.index, key, part))

    @router.get("/albums", response_model=Page[ShownAlbum])
    def albums(part: Part, order: pages.Order = "name", start: Words = "") -> Json:
        """The albums by name or artist, from `start`, or else newest first."""
        return Json(pages.albums(browser.index, order, start, part))

    @router.get("/albums/{key}", response_model=pages.AlbumPage)
    def album(key: Key, part: Part) -> Json:
        """An album's tracks, in the order in which it plays."""
        return Json(pages.of_album(browser.index, key, part))

    @router.get("/tracks/{track}/place", response_model=atlas.Placed)
    def place(track: str) -> Json:
        """The track's album and artist, and its points on the map."""
        index = browser.index
        return Json(atlas.place(index, pages.row_of_track(index, track)))

    @router.get("/map", response_class=Response, responses=binary("application/octet-stream"))
    def points() -> Response:
        """Every track's points on the map.

        Each has four little-endian int16, where 32,767 is 1: x and y by sound, then by mood.
        """
        return Response(browser.index.points.tobytes(), media_type="application/octet-stream")

    @router.get("/map/landmarks", response_model=list[atlas.Landmark])
    def landmarks() -> Json:
        """The largest genres, and where they lie on the map."""
        return Json(atlas.landmarks(browser.index))

    @router.get("/map/tracks", response_model=Page[atlas.Placed])
    def within(plane: Plane, x: float, y: float, radius: float, part: Part) -> Json:
        """The tracks in a region, nearest to its centre first."""
        Situation(region=(region := Region(plane, x, y, radius))).check()
        return Json(atlas.within(browser.index, region, part))

    @router.post("/queue", response_model=StateView)
    def queue(wish: Queueing, profile: Profile) -> Json:
        """Play these tracks in this order: now, next, or after those already chosen."""
        try:
            station.session(profile).queue(
                wish.tracks, wish.when, gapless=wish.gapless, albums=wish.albums
            )
        finally:
            station.news.announce(profile)
        return state_of(station, profile)

    return router
