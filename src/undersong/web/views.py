"""The JSON that the player and the remote commands read."""

import itertools
import json
import threading
from dataclasses import fields
from typing import Any

from pydantic import ConfigDict
from starlette.responses import JSONResponse

from undersong.app.scan import Phase
from undersong.app.station import Station
from undersong.domain.concentration import Status
from undersong.domain.mood import name_of
from undersong.mix.entry import Entry
from undersong.mix.state import State
from undersong.web.shapes import EntryView, JourneyView, SessionState

FINITE = ConfigDict(allow_inf_nan=False)
"""For a request's body. JSON has no NaN, so a state that held one could not be shown again."""

_revisions = itertools.count(1)
_viewing = threading.Lock()


def to_json(content: Any) -> str:
    """Escapes all but ASCII, which is the only way to carry a file name that is not UTF-8."""
    return json.dumps(content, allow_nan=False, separators=(",", ":"), default=_fields)


def _fields(value: Any) -> dict[str, Any]:
    """Of a dataclass. Unlike `asdict`, this copies nothing."""
    return {field.name: getattr(value, field.name) for field in fields(value)}


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return to_json(content).encode()


def state_of(station: Station, profile: str) -> Json:
    return Json(state_view(station, profile))


def state_view(station: Station, profile: str) -> SessionState:
    """The whole state. Of two views, the one with the higher `revision` is the later."""
    session = station.session(profile)
    with _viewing:
        revision, state = next(_revisions), session.state
    progress, question, sensing = station.upkeep.progress, state.question, station.sensing.status
    elsewhere = sensing.profile not in (None, profile)
    if elsewhere:
        sensing = Status()
    return {
        "revision": revision,
        "session": state.name,
        "situation": state.situation,
        "title": state.situation.title,
        "left_s": state.left_s,
        "ending": state.ending,
        "journey": _journey_view(state),
        "now": _entry_view(state.now, whole=state.whole) if state.now else None,
        "coming": [_entry_view(entry, whole=state.whole) for entry in state.coming],
        "paused": state.paused,
        "sounding": state.sounding,
        "position_s": state.position_s,
        "heard_s": state.heard_s,
        "seeks": state.seeks,
        "whole": state.whole,
        "whole_pinned": state.pinned_whole is not None,
        "concentration": state.concentration,
        "concentration_stated": state.stated_s is not None,
        "at_work": state.at_work,
        "away": state.away,
        "question": None
        if question is None
        else {
            "entry": question.about.entry,
            "name": question.name,
            "preference": question.preference,
        },
        "break": {
            "on": state.work.break_s is not None,
            "offer": state.offer,
            "timer_minutes": state.timer_minutes,
        },
        "sensing": {
            "on": sensing.profile is not None,
            "elsewhere": elsewhere,
            "proxy_port": sensing.proxy_port,
            "sources": sensing.sources,
        },
        "output": state.output,
        "library": {
            "playable": session.playable,
            "demo": station.welcome is not None,
            "scan": progress if progress and progress.phase is not Phase.WAITING else None,
            "notices": [*station.notices(session), *sensing.notices],
        },
    }


def _journey_view(state: State) -> JourneyView | None:
    if (journey := state.situation.mood) is None:
        return None
    asked = state.feeling_asked
    return {
        "start": name_of(journey.start),
        "target": name_of(journey.target),
        "done": state.path.done + (state.now is None) if state.path else 0,
        "path": state.path,
        "asked": {"entry": asked.entry, "name": asked.name, "wait": asked.wait} if asked else None,
    }


def _entry_view(entry: Entry, *, whole: bool) -> EntryView:
    end_s, fade_s = entry.ending(whole=whole)
    return {
        "id": entry.id,
        "track": entry.track.as_json() | {"embedding": None},
        "start_s": entry.start_s,
        "end_s": end_s,
        "fade_s": fade_s,
        "abridged": entry.abridged(whole=whole),
        "gapless": entry.gapless,
        "queued": entry.queued,
        "kept": entry.kept,
        "suits": entry.suits,
        "gain_db": round(entry.gain_db, 2),
        "why": entry.why,
        "chosen_by": entry.chosen_by,
    }
