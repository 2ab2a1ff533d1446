"""Situations that the listener has saved under a name, and their times of the week."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from undersong.domain.errors import UndersongError
from undersong.domain.schedule import Slot
from undersong.domain.situation import Situation
from undersong.names import fold, one_line
from undersong.store import journal
from undersong.store.database import Database

DEFAULT = "default"
"""The name of the one that plays when no other is due."""

_KIND = "situation"
_LONGEST_NAME, _MOST_SLOTS = 60, 50


@dataclass(frozen=True, slots=True)
class Saved:
    name: str
    situation: Situation
    when: tuple[Slot, ...] = ()

    def as_json(self) -> dict[str, Any]:
        shown = {"title": self.situation.title, "when": list(map(str, self.when))}
        return {"name": self.name, "situation": self.situation.as_json(), **shown}


def every(database: Database, profile: str) -> list[Saved]:
    with database.read() as db:
        stored = journal.latest(db, profile, _KIND)
    return [_saved(**value) for _, value in sorted(stored.items()) if value]


def find(database: Database, profile: str, name: str) -> Saved:
    known = every(database, profile)
    for saved in known:
        if _key(saved.name) == _key(name):
            return saved
    names = ", ".join(saved.name for saved in known)
    cure = f"choose from {names}" if known else "`undersong situation save NAME` makes one"
    raise UndersongError(f"No situation is saved as “{name}”; {cure}.")


def save(
    database: Database,
    profile: str,
    name: str,
    settled: Situation,
    when: Iterable[str],
    at: datetime,
) -> Saved:
    """In place of any of that name. A journey is saved as one that has yet to begin."""
    name, slots = one_line(name).strip(), tuple(map(Slot.parse, when))
    if not name or len(name) > _LONGEST_NAME or len(slots) > _MOST_SLOTS:
        raise UndersongError(
            f"Give a name of up to {_LONGEST_NAME} characters, and up to {_MOST_SLOTS} times."
        )
    mood = settled.mood and replace(settled.mood, began=None)
    saved = Saved(name, replace(settled, mood=mood), slots)
    # With the situation's parts at the top, where erasing moods looks for them.
    value = {**saved.situation.as_json(), "name": name, "when": [asdict(x) for x in slots]}
    with database.write() as db:
        journal.put(db, profile, _KIND, at, _key(name), value)
    return saved


def forget(database: Database, profile: str, name: str, at: datetime) -> Saved:
    saved = find(database, profile, name)
    with database.write() as db:
        journal.put(db, profile, _KIND, at, _key(name), None)
    return saved


def due(known: Iterable[Saved], at: datetime) -> tuple[Saved, datetime] | None:
    """The one whose time it is, and since when. Of several, the narrowest time wins."""
    slots = sorted(
        ((x, saved) for saved in known for x in saved.when), key=lambda x: x[0].weekly_minutes
    )
    return next(((saved, began) for slot, saved in slots if (began := slot.began(at))), None)


def default(known: Iterable[Saved]) -> Saved | None:
    return next((saved for saved in known if _key(saved.name) == DEFAULT), None)


def _key(name: str) -> str:
    return fold(name) or name.strip()


def _saved(name: str, when: list[dict[str, Any]], **parts: Any) -> Saved:
    slots = (Slot(tuple(x["days"]), x["start"], x["minutes"]) for x in when)
    return Saved(name, Situation.from_json(parts), tuple(slots))
