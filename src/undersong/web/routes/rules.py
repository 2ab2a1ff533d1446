"""The routes of the listener's rules."""

from dataclasses import asdict
from pathlib import Path

from fastapi import APIRouter
from pydantic.dataclasses import dataclass

from undersong.app import rules
from undersong.app.station import Station
from undersong.domain.errors import UndersongError
from undersong.domain.rules import Preferences, Subject
from undersong.store import roots, tracks
from undersong.store.database import Database
from undersong.web.caller import Asking, Profile
from undersong.web.views import FINITE, Json


@dataclass(frozen=True, config=FINITE)
class NewRule:
    """On what has this `name`, or else on what the `track` with this id belongs to."""

    subject: Subject
    name: str = ""
    track: str | None = None
    only: bool = False
    days: float | None = None


@dataclass(frozen=True)
class Lifting:
    id: str


@dataclass(frozen=True)
class NewPreferences:
    seasonal: bool | None = None
    works: bool | None = None
    spacing: int | None = None


@dataclass(frozen=True, kw_only=True)
class RulesInForce(Preferences):
    rules: list[rules.Shown]


def rule_routes(station: Station) -> APIRouter:
    router, library_of = APIRouter(prefix="/rules"), station.library.as_heard_by

    @router.get("", response_model=RulesInForce)
    def listing(profile: Profile) -> Json:
        """The rules in force, and the preferences."""
        library = library_of(profile)
        preferences = asdict(rules.rulebook(library).preferences)
        return Json(RulesInForce(rules=rules.listing(library), **preferences))

    @router.post("", response_model=rules.Shown)
    def add(new: NewRule, caller: Asking, profile: Profile) -> Json:
        """Ban or snooze something, or with `only` keep to it."""
        library = library_of(profile)
        if new.track is None:
            name = new.name if caller.owner else _within_library(library.database, new)
            rule = rules.named(library, new.subject, name)
        else:
            rule = rules.about(library, new.subject, new.track)
        shown = rules.add(library, rule, only=new.only, days=new.days)
        station.obey(profile)
        return Json(shown)

    @router.post("/lift", response_model=RulesInForce)
    def lift(lifting: Lifting, profile: Profile) -> Json:
        """Undo a rule."""
        rules.lift(library_of(profile), lifting.id)
        station.obey(profile)
        return listing(profile)

    @router.post("/preferences", response_model=RulesInForce)
    def prefer(new: NewPreferences, profile: Profile) -> Json:
        """Change the preferences that are given."""
        rules.prefer(library_of(profile), **asdict(new))
        station.obey(profile)
        return listing(profile)

    return router


def _within_library(database: Database, new: NewRule) -> str:
    """A track's or a folder's name may be a path, and only the owner may have any looked at."""
    if not (name := new.name.strip()):
        return name
    with database.read() as db:
        if new.subject is Subject.TRACK:
            if found := next((x.id for x in tracks.best_matches(db, name, 10) if x.id), None):
                return found
        elif new.subject is not Subject.FOLDER or (
            ".." not in Path(name).parts and roots.branches(db, (Path(name),))
        ):
            return name
    raise UndersongError(f"The library has no such {new.subject}; choose it in a track's menu.")
