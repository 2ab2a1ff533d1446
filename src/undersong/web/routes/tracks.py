"""The routes of the library. Audio and covers are served by track id, never by path."""

from functools import lru_cache
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import FileResponse, StreamingResponse
from starlette.background import BackgroundTask

from undersong.app import shelf
from undersong.app.browsing.covers import thumbnail
from undersong.app.relay import Relay
from undersong.app.station import Station
from undersong.domain.track import Track
from undersong.store import tracks
from undersong.web.shapes import binary
from undersong.web.views import Json

PIECE_S = 10
"""About a megabyte, of which a browser's stream holds a dozen."""

# About 6 MB.
_KEPT_THUMBNAILS = 256
# Browsers go by the content, and a file's ending is often wrong.
_BYTES = "application/octet-stream"


def track_routes(station: Station) -> APIRouter:
    router = APIRouter(prefix="/tracks")

    @lru_cache(_KEPT_THUMBNAILS)
    def small_cover(track: str, library_stamp: int) -> bytes | None:
        return thumbnail(station.media, track)

    @router.get("", response_model=list[Track])
    def search(
        q: Annotated[str, Query(max_length=500)] = "",
        limit: Annotated[int, Query(ge=1, le=10_000)] = 500,
        offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    ) -> Json:
        """Every track, or those with all the words of `q` in their tags or path."""
        with station.library.database.read() as db:
            return Json([track.as_json() for track in tracks.search(db, q, limit, offset)])

    @router.get("/{track}/audio", response_class=Response, responses=binary(_BYTES))
    def audio(track: str, request: Request, transcode: bool = False) -> Response:
        """The track's file, with ranges, or with `transcode` a copy as FLAC."""
        media, part = station.media, request.headers.get("range")
        found = media.as_flac(track) if transcode else media.audio(track, part)
        return (
            _relayed(found) if isinstance(found, Relay) else FileResponse(found, media_type=_BYTES)
        )

    @router.get(
        "/{track}/pieces/{number}",
        response_class=Response,
        responses=binary("audio/mp4", or_none=True),
    )
    def pieces(track: str, number: Annotated[int, Path(ge=0, lt=10**6)]) -> Response:
        """Ten seconds of the track as FLAC in MP4, for joining without gaps. 204 past its end."""
        from undersong.audio.pieces import piece

        path = station.media.as_flac(track)
        if found := piece(path, number * PIECE_S, (number + 1) * PIECE_S):
            return Response(found, media_type="audio/mp4")
        return Response(status_code=204)

    @router.get(
        "/{track}/cover", response_class=Response, responses=binary("image/*", or_none=True)
    )
    def cover(track: str) -> Response:
        """The track's cover."""
        if found := station.media.cover(track):
            return Response(found.data, media_type=found.media_type)
        return Response(status_code=204)

    @router.get(
        "/{track}/thumbnail", response_class=Response, responses=binary("image/jpeg", or_none=True)
    )
    def small(track: str) -> Response:
        """The cover as a small square."""
        if found := small_cover(track, shelf.revision(station.library.database).library):
            return Response(found, media_type="image/jpeg")
        return Response(status_code=204)

    return router


def _relayed(relay: Relay) -> Response:
    if relay.start >= relay.stop:
        relay.close()
        return Response(status_code=416, headers={"content-range": f"bytes */{relay.size}"})
    headers = {"accept-ranges": "bytes", "content-length": str(relay.stop - relay.start)}
    if relay.is_partial:
        headers["content-range"] = f"bytes {relay.start}-{relay.stop - 1}/{relay.size}"
    # The task also runs when the browser hangs up, as it does at every seek.
    status, closing = 206 if relay.is_partial else 200, BackgroundTask(relay.close)
    return StreamingResponse(iter(relay), status, headers, _BYTES, closing)
