"""The shapes of answers that are built as dictionaries, for the checker and for OpenAPI alike."""

from typing import Annotated, Any

from pydantic import GetPydanticSchema, RootModel
from typing_extensions import TypedDict  # Pydantic needs this one before Python 3.12.

from undersong.app.scan import Progress
from undersong.domain.concentration import SourceStatus
from undersong.domain.guide import ShowPath
from undersong.domain.listen import Chooser, Concentration
from undersong.domain.situation import Situation
from undersong.domain.track import Track

TrackView = Annotated[dict[str, Any], GetPydanticSchema(lambda _, schema_of: schema_of(Track))]


def binary(*media_types: str, or_none: bool = False) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that answers with a file."""
    answers: dict[int | str, dict[str, Any]] = {200: {"content": {x: {} for x in media_types}}}
    if or_none:
        answers[204] = {"description": "There is none"}
    return answers


class EntryView(TypedDict):
    """One playing of a track. Events name it by its `id`."""

    id: str
    track: TrackView
    start_s: float
    end_s: float
    fade_s: float
    abridged: bool
    gapless: bool
    queued: bool
    kept: bool
    suits: bool
    gain_db: float
    why: tuple[str, ...]
    chosen_by: Chooser


class FeelingAsked(TypedDict):
    entry: str
    name: str
    wait: bool


class JourneyView(TypedDict):
    start: str
    target: str
    done: int
    path: ShowPath | None
    asked: FeelingAsked | None


class QuestionView(TypedDict):
    entry: str | None
    name: str
    preference: bool


class BreakView(TypedDict):
    on: bool
    offer: str | None
    timer_minutes: int | None


class SensingView(TypedDict):
    on: bool
    elsewhere: bool
    proxy_port: int | None
    sources: tuple[SourceStatus, ...]


class LibraryView(TypedDict):
    playable: int
    demo: bool
    scan: Progress | None
    notices: list[str]


# Written as a call, because one key is a keyword.
SessionState = TypedDict(
    "SessionState",
    {
        "revision": int,
        "session": str,
        "situation": Situation,
        "title": str,
        "left_s": float | None,
        "ending": str | None,
        "journey": JourneyView | None,
        "now": EntryView | None,
        "coming": list[EntryView],
        "paused": bool,
        "sounding": bool,
        "position_s": float,
        "heard_s": float,
        "seeks": int,
        "whole": bool,
        "whole_pinned": bool,
        "concentration": Concentration | None,
        "concentration_stated": bool,
        "at_work": bool,
        "away": bool,
        "question": QuestionView | None,
        "break": BreakView,
        "sensing": SensingView,
        "output": str | None,
        "library": LibraryView,
    },
)


class StateView(RootModel[SessionState]):
    """A session's whole state. Of two, the one with the higher `revision` is the later."""
