"""The routes by which a page that played on alone tells what the server missed."""

from dataclasses import replace
from datetime import timedelta
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Field
from pydantic.dataclasses import dataclass

from undersong.app import past
from undersong.app.session import LONGEST_QUEUE
from undersong.app.station import Station
from undersong.domain.clock import DAY_S, local_time
from undersong.domain.errors import UndersongError
from undersong.domain.listen import Chooser, Concentration, Outcome
from undersong.domain.situation import Situation
from undersong.mix.entry import Entry
from undersong.mix.events import Restored
from undersong.mix.state import State
from undersong.mix.turns import facts
from undersong.web.caller import Profile
from undersong.web.shapes import StateView
from undersong.web.views import FINITE, Json, state_of

Seconds = Annotated[float, Field(ge=0, le=DAY_S)]


@dataclass(frozen=True, config=FINITE, kw_only=True)
class HeldEntry:
    """An entry as the state showed it, with its track by id."""

    id: Annotated[str, Field(max_length=100)]
    track: str
    album: str | None = None
    end_s: Seconds
    gain_db: Annotated[float, Field(ge=-100, le=24)]
    abridged: bool
    gapless: bool
    kept: bool
    suits: bool
    queued: bool
    why: tuple[str, ...]
    chosen_by: Chooser


@dataclass(frozen=True, config=FINITE, kw_only=True)
class Held:
    """What was playing, and how far it had come."""

    now: HeldEntry
    situation: Situation
    position_s: Seconds
    heard_s: Seconds


@dataclass(frozen=True, config=FINITE, kw_only=True)
class Handback(Held):
    client: str
    seeks: Annotated[int, Field(ge=0)]
    left_s: Annotated[float, Field(ge=0)] | None = None
    coming: Annotated[tuple[HeldEntry, ...], Field(max_length=LONGEST_QUEUE)]


@dataclass(frozen=True, config=FINITE, kw_only=True)
class LatePress(Held):
    outcome: Literal["skipped", "kept", "finished", "judged", "discarded"]
    ago_s: Annotated[float, Field(ge=0, le=365 * DAY_S)]
    suits: bool | None = None
    concentration: Concentration | None = None


def reunion_routes(station: Station) -> APIRouter:
    router, library_of = APIRouter(prefix="/session"), station.library.as_heard_by

    def entry_of(held: HeldEntry, profile: str) -> Entry | None:
        if copy := station.session(profile).copy_of(held.track, held.album):
            return Entry(
                id=held.id,
                track_id=held.track,
                track=copy,
                why=held.why,
                chosen_by=held.chosen_by,
                cut_s=held.end_s if held.abridged else None,
                kept=held.kept,
                suits=held.suits,
                queued=held.queued,
                album_gain_db=held.gain_db if held.gapless else None,
            )
        return None

    @router.post("/restore", response_model=StateView)
    def restore(held: Handback, profile: Profile) -> Json:
        """Let a new session go on with what an earlier one was playing, its queue and timer.

        Nothing changes if it has sounded already. If it was started for other music, it takes only
        what the listener had queued and was hearing.
        """
        if now := entry_of(held.now, profile):
            entries = (now, *filter(None, (entry_of(x, profile) for x in held.coming)))
            progress = held.position_s, held.heard_s, held.seeks, held.left_s
            if station.session(profile).restore(
                Restored(held.client, held.situation, entries, *progress)
            ):
                past.reopen(library_of(profile), now.id)
                station.news.announce()
        return state_of(station, profile)

    @router.post("/late", response_model=StateView)
    def late(press: LatePress, profile: Profile) -> Json:
        """Journal a press or an ending of an entry that the session has left or never had, once."""
        press.situation.check()
        if (entry := entry_of(press.now, profile)) is None:
            raise UndersongError("A press came too late to count: its track has left the library.")
        then = State(
            name="",
            situation=press.situation,
            concentration=press.concentration,
            position_s=press.position_s,
            heard_s=press.heard_s,
        )
        at = local_time() - timedelta(seconds=press.ago_s)
        listen = facts(then, entry, Outcome(press.outcome), at)
        past.add_late(library_of(profile), replace(listen, suits=press.suits))
        return state_of(station, profile)

    return router
