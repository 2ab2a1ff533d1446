"""Checking the journal of an export, so that what a session could not read is refused here."""

import json
from collections.abc import Callable
from datetime import date
from sqlite3 import Connection
from typing import Any

from pydantic import TypeAdapter, ValidationError

from undersong.app.rules.wording import sentence
from undersong.domain.errors import UndersongError
from undersong.domain.listen import Listen
from undersong.domain.place import Place
from undersong.domain.rules import Preferences, Rule
from undersong.domain.schedule import Slot
from undersong.domain.situation import Situation, check_number
from undersong.store import history, imports, journal
from undersong.store.weather import tables

# Listens that differ only in their entry, and in times of a usual size, are checked as one.
_LENGTHS = ", ".join(
    f"json_type(payload, '$.{x}'), iif(json_extract(payload, '$.{x}') BETWEEN 0 AND 1e9, 0, seq)"
    for x in ("heard_s", "left_s")
)
_SHAPE = f"""json_array(version, offset_s, iif(at BETWEEN 0 AND 1e11, 0, seq), {_LENGTHS},
    json_type(payload, '$.entry'), json_remove(payload, '$.heard_s', '$.left_s', '$.entry'))"""


def check(db: Connection, profile: str) -> None:
    """Raises one of `archive.MISFITS`. A replaced value counts too, as erasing can bare it."""
    rows = db.execute(
        f"""SELECT id, kind, version, at, offset_s, payload, iif(kind = 'listen', {_SHAPE}, seq)
        FROM events WHERE kind != 'play' OR version > {journal.PAYLOAD_VERSION}"""
    )
    seen = set[object]()
    for event, kind, version, at_s, offset_s, payload, shape in rows:
        if shape in seen:
            continue
        seen.add(shape)
        if version > journal.PAYLOAD_VERSION:
            raise ValueError("it has events of a newer Undersong")
        try:
            if kind == "listen":
                at = journal.listen_of(at_s, offset_s, "", "", "", payload).at.isoformat()
                _as_listen(json.loads(payload) | {"track": "", "at": at})
            elif kind in _CHECKS:
                _CHECKS[kind](**json.loads(payload))
        except (ValidationError, UndersongError) as error:
            raise ValueError(f"the {kind} {event} has a value that cannot be") from error
    history.load(db, profile)
    tables.imported(db, profile)
    imports.batches(db, profile)


def _reader(kind: Any) -> Callable[[object], Any]:
    """Takes what JSON gives, and unlike a constructor, refuses a field of another type."""
    adapter = TypeAdapter(kind)
    return lambda value: adapter.validate_json(json.dumps(value), strict=True, extra="forbid")


_SETTINGS = {"pinned_whole": _reader(bool | None), "timer_minutes": _reader(int | None)}
_as_listen, _as_rule, _as_preferences = map(_reader, (Listen, Rule, Preferences))
_as_situation, _as_place, _as_text = map(_reader, (Situation, Place, str))
_as_slots = _reader(tuple[Slot, ...])


def _setting(name: str, value: object) -> None:
    if name not in _SETTINGS:
        raise ValueError(f"there is no setting “{name}”")
    _SETTINGS[name](value)


def _preference(name: str, value: object) -> None:
    check_number("spacing", _as_preferences({name: value}).spacing)


def _rule(name: str, value: object) -> None:
    _as_text(name)
    if value is not None:
        sentence(_as_rule(value))


def _situation(name: str, value: dict[str, Any] | None) -> None:
    _as_text(name)
    if value is not None:
        _as_text(value.pop("name"))
        for slot in _as_slots(value.pop("when")):
            str(slot)  # As a list shows it.
        _as_situation(value).check()


def _place(first: str, last: str, place: object) -> None:
    for day in first, last:
        date.fromisoformat(day)
    named = _as_place(place)
    Place.near(named.latitude, named.longitude)


_CHECKS: dict[str, Callable[..., None]] = {
    "setting": _setting,
    "preference": _preference,
    "rule": _rule,
    "situation": _situation,
    "place": _place,
}
