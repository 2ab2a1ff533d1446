"""The routes of a session: its state, the stream of its changes, and the events that it takes."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic.dataclasses import dataclass

from undersong.app.station import Station
from undersong.domain.situation import Situation
from undersong.mix import events as e
from undersong.web.caller import OWNER_ONLY, Asking, Profile, Visiting
from undersong.web.shapes import StateView
from undersong.web.views import FINITE, Json, state_of, state_view, to_json

# A key may be revoked by another process, which tells nobody.
_ASK_AGAIN_S = 1.0

# What a client may send. The other events come from the server itself.
_EVENTS: dict[str, type[e.Event]] = {
    "skip": e.Skipped,
    "keep": e.Kept,
    "previous": e.WentBack,
    "seek": e.Sought,
    "judge": e.Judged,
    "discard": e.Discarded,
    "feel": e.Felt,
    "remove": e.Removed,
    "move": e.Moved,
    "clear": e.Cleared,
    "pause": e.Paused,
    "resume": e.Resumed,
    "concentration": e.ConcentrationSet,
    "whole": e.WholeSet,
    "answer": e.Answered,
    "break": e.BreakSet,
    "timer": e.TimerSet,
    "claim": e.OutputClaimed,
    "leave": e.OutputLeft,
    "progress": e.Progressed,
    "ended": e.Ended,
    "failed": e.Failed,
}


@dataclass(frozen=True, config=FINITE)
class Wish:
    """What the page, or a second `undersong play`, asks the music to suit."""

    situation: Situation
    folders: tuple[str, ...] | None = None
    """Empty for all of them, and left out for the same as before. Only the owner names any."""


def session_routes(station: Station) -> APIRouter:
    router = APIRouter()
    streams: Counter[tuple[str, str]] = Counter()

    @router.get("/session", response_model=StateView)
    def state(profile: Profile) -> Json:
        """The session's state."""
        return state_of(station, profile)

    @router.post("/play", response_model=StateView)
    def play(wish: Wish, caller: Asking, profile: Profile) -> Json:
        """Turn the music to another situation, or to other folders."""
        if wish.folders and not caller.owner:
            raise HTTPException(403, "Only the owner may name the server's folders; ask them.")
        # Even an empty list starts a scan, and only the owner can have kept a session to folders.
        widens = caller.owner or station.session(profile).within
        station.play(profile, wish.situation, wish.folders if widens else None)
        return state_of(station, profile)

    @router.post("/scan/pause", response_model=StateView, dependencies=OWNER_ONLY)
    def pause_scan(profile: Profile) -> Json:
        """Pause the background scan."""
        station.pause_scan(True)
        return state_of(station, profile)

    @router.post("/scan/resume", response_model=StateView, dependencies=OWNER_ONLY)
    def resume_scan(profile: Profile) -> Json:
        """Go on with the background scan."""
        station.pause_scan(False)
        return state_of(station, profile)

    for name, kind in _EVENTS.items():
        # The event's own class is the request's schema.
        body = dataclass(kind, frozen=True, config=FINITE)

        def route(event: body, profile: Profile) -> Json:  # type: ignore[valid-type]
            station.send(profile, event)
            return state_of(station, profile)

        route.__doc__ = kind.__doc__
        router.post(f"/session/{name}", name=name, response_model=StateView)(route)

    @router.get("/events", response_class=EventSourceResponse)
    async def events(
        visit: Visiting, profile: Profile, client: Annotated[str, Query(max_length=100)] = ""
    ) -> AsyncIterator[ServerSentEvent]:
        """The state now and after each change. A client that leaves gives up the output.

        The stream ends when its key is revoked.
        """
        loop, changed = asyncio.get_running_loop(), asyncio.Event()
        listener = partial(loop.call_soon_threadsafe, changed.set)
        streams[profile, client] += 1
        try:
            with station.news.following(listener, profile):
                changed.set()
                while visit.stands:
                    if changed.is_set():
                        changed.clear()
                        # Opening one takes long, as after an erasure, and others must not wait.
                        if not station.sessions.get(profile):
                            await run_in_threadpool(station.session, profile)
                        yield ServerSentEvent(raw_data=to_json(state_view(station, profile)))
                    with suppress(TimeoutError):
                        await asyncio.wait_for(changed.wait(), _ASK_AGAIN_S)
        finally:
            streams.subtract([(profile, client)])
            if not streams[profile, client]:
                del streams[profile, client]
                loop.run_in_executor(None, station.send, profile, e.OutputLeft(client))

    return router
