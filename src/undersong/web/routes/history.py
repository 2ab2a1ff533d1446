"""The routes of what the listener has heard and pressed."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic.dataclasses import dataclass

from undersong.app import copies, past
from undersong.app.station import Station
from undersong.domain.listen import Outcome
from undersong.mix.events import Undone
from undersong.web.caller import Profile
from undersong.web.shapes import StateView
from undersong.web.views import Json, state_of


@dataclass(frozen=True, kw_only=True)
class Heard:
    id: str
    at: str
    entry: str | None
    track: str
    name: str
    artist: str | None
    album: str | None
    present: bool
    """Whether the library still has the track."""
    outcome: Outcome
    suits: bool | None
    rating: int | None
    heard_s: float
    situation: str | None
    undone: bool


@dataclass(frozen=True)
class Mistake:
    """A press, by the entry that it was made on. One that is older than a day needs its `id`."""

    entry: str
    outcome: Outcome
    id: str | None = None


def history_routes(station: Station) -> APIRouter:
    router, library_of = APIRouter(prefix="/history"), station.library.as_heard_by

    def shown(noted: past.Noted) -> Heard:
        listen = noted.listen
        copy = copies.nearest(station.library.database, listen.track)
        return Heard(
            id=noted.id,
            at=listen.at.isoformat(timespec="seconds"),
            entry=listen.entry,
            track=listen.track,
            name=copy.name if copy else listen.title or "A track that has gone",
            artist=listen.artist,
            album=copy.album if copy else None,
            present=copy is not None,
            outcome=listen.outcome,
            suits=listen.suits,
            rating=listen.rating,
            heard_s=listen.heard_s,
            situation=listen.situation.title if listen.situation else None,
            undone=noted.undone,
        )

    @router.get("", response_model=list[Heard])
    def listing(
        profile: Profile,
        before: Annotated[str | None, Query(max_length=100)] = None,
        limit: Annotated[int, Query(ge=1, le=200)] = 50,
    ) -> Json:
        """Presses and endings, newest first. `before` is the id of the last on the page before."""
        page = past.page(library_of(profile), before=before, limit=limit)
        return Json(list(map(shown, page)))

    @router.post("/undo", response_model=StateView)
    def undo(mistake: Mistake, profile: Profile) -> Json:
        """Take back a press. One on a track that never sounded was not journalled to begin with."""
        library = library_of(profile)
        events = (
            [mistake.id]
            if mistake.id
            else [
                x.id
                for x in past.of_entry(library, mistake.entry)
                if x.listen.outcome is mistake.outcome and not x.undone
            ]
        )
        for event in events[:1]:
            past.undo(library, event)
        station.send(profile, Undone(mistake.entry, mistake.outcome))
        return state_of(station, profile)

    return router
