"""The journal: everything that a listener does, appended and never changed."""

import json
import uuid
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import closing
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime, timedelta, timezone
from functools import lru_cache
from itertools import islice
from sqlite3 import Connection
from typing import Any, Literal

from undersong.domain.clock import utc_offset_s
from undersong.domain.listen import Chooser, Concentration, Listen, Outcome
from undersong.domain.mood import Feeling
from undersong.domain.situation import Situation
from undersong.store import stamps

PAYLOAD_VERSION = 1

INSERT = f"""INSERT INTO events
    (id, source, kind, at, offset_s, track, artist, title, payload, profile, batch, version)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, {PAYLOAD_VERSION})"""

as_json = json.JSONEncoder(allow_nan=False, separators=(",", ":")).encode

SESSION, PLAYLIST = "session", "playlist"
"""Sources. A listen of any other is an example of an activity."""


def add_listen(db: Connection, profile: str, listen: Listen, source: str = SESSION) -> None:
    names = listen.track, listen.artist, listen.title
    append(db, profile, source, "listen", listen.at, payload_of(listen), names)


def add_listens(db: Connection, profile: str, listens: Iterable[Listen], *, source: str) -> None:
    """Listens from outside a session, which a running one then takes in."""
    for listen in listens:
        add_listen(db, profile, listen, source)
    stamps.renew(db, "news", profile)


def add_event(
    db: Connection, profile: str, kind: str, at: datetime, payload: dict[str, Any]
) -> None:
    append(db, profile, SESSION, kind, at, payload)


def add_setting(db: Connection, profile: str, at: datetime, name: str, value: object) -> None:
    add_event(db, profile, "setting", at, {"name": name, "value": value})


def append(
    db: Connection,
    profile: str,
    source: str,
    kind: str,
    at: datetime,
    payload: dict[str, Any],
    names: tuple[str | None, str | None, str | None] = (None, None, None),
    batch: str | None = None,
) -> None:
    """One event under a random id. `names` are its track, artist and title."""
    what = source, kind, at.timestamp(), utc_offset_s(at), *names, as_json(payload)
    db.execute(INSERT, [uuid.uuid4().hex, *what, profile, batch])


def payload_of(listen: Listen) -> dict[str, Any]:
    """Without what has a column of its own, or is unknown."""
    return _known(listen, but=("at", "track", "artist", "title"))


def _known(value: Any, but: Container[str] = ()) -> dict[str, Any]:
    parts = ((x.name, getattr(value, x.name)) for x in fields(value) if x.name not in but)
    return {name: _known(x) if is_dataclass(x) else x for name, x in parts if x is not None}


def settings(db: Connection, profile: str) -> dict[str, Any]:
    """The latest value of each setting that the listener has changed."""
    return latest(db, profile, "setting")


def latest(db: Connection, profile: str, kind: str) -> dict[str, Any]:
    """Of events of this kind, each with a name and a value: the last value of each name.

    The names come in the order in which they were last given.
    """
    rows = db.execute(
        "SELECT payload FROM events WHERE profile = ? AND kind = ? ORDER BY seq", [profile, kind]
    )
    values: dict[str, Any] = {}
    for change in (json.loads(payload) for (payload,) in rows):
        values.pop(change["name"], None)
        values[change["name"]] = change["value"]
    return values


def put(db: Connection, profile: str, kind: str, at: datetime, name: str, value: object) -> None:
    """Give a name a new value for `latest`, which a running session then takes in."""
    add_event(db, profile, kind, at, {"name": name, "value": value})
    stamps.renew(db, "news", profile)


def listens(db: Connection, profile: str, *, last: int | None = None) -> list[Listen]:
    """All of the listens of the profile's sessions, or the last few, oldest first."""
    if last is None:  # A disk reads ahead, but not behind.
        return list(_read(db, profile, SESSION, "ASC"))
    return list(islice(_read(db, profile, SESSION, "DESC"), last))[::-1]


def page(
    db: Connection, profile: str, *, before: str | None, limit: int
) -> list[tuple[str, Listen, bool]]:
    """The listens of sessions before one, newest first: each id, and whether it is undone."""
    rows = db.execute(
        """SELECT id, at, offset_s, track, artist, title, payload,
            id IN (SELECT batch FROM events WHERE kind = 'undo')
        FROM events WHERE profile = :profile AND kind = 'listen' AND source = :source
            AND seq < coalesce((SELECT seq FROM events WHERE id = :before), 1 << 62)
        ORDER BY seq DESC LIMIT :limit""",
        {"profile": profile, "source": SESSION, "before": before, "limit": limit},
    )
    return [(event, listen_of(*facts), bool(undone)) for event, *facts, undone in rows]


def undo(db: Connection, profile: str, event: str, at: datetime) -> bool:
    """Let a listen of the profile's count no more. False if there is none that still counts."""
    query = "SELECT 1 FROM heard WHERE id = ? AND profile = ? AND source = ?"
    if not db.execute(query, [event, profile, SESSION]).fetchone():
        return False
    append(db, profile, SESSION, "undo", at, {"kind": "listen"}, batch=event)
    stamps.renew(db, "news", profile)
    return True


def last_list(db: Connection, profile: str) -> list[Listen]:
    """The tracks of the list that was written last, and then their ratings."""
    found: list[Listen] = []
    for listen in _read(db, profile, PLAYLIST, "DESC"):
        if found and _list_of(listen) != _list_of(found[0]):
            break
        found.append(listen)
    return found[::-1]


def filed(db: Connection, profile: str) -> dict[str, list[str]]:
    """For each activity, the tracks that the listener has given as examples of it, each once."""
    rows = db.execute(
        f"""SELECT json_extract(payload, '$.situation.activity'), track FROM heard
        WHERE profile = ? AND kind = 'listen' AND source NOT IN ('{SESSION}', '{PLAYLIST}')
        GROUP BY 1, 2 ORDER BY min(seq)""",
        [profile],
    )
    examples: dict[str, list[str]] = {}
    for activity, track in rows:
        examples.setdefault(activity, []).append(track)
    return examples


def _read(
    db: Connection, profile: str, source: str, order: Literal["ASC", "DESC"]
) -> Iterator[Listen]:
    rows = db.execute(
        f"""SELECT at, offset_s, track, artist, title, payload FROM heard
        WHERE profile = ? AND kind = 'listen' AND source = ? ORDER BY seq {order}""",
        [profile, source],
    )
    names: dict[str, str] = {}  # A long history says each many times, and keeps it once.
    with closing(rows):
        for at, offset_s, *named, payload in rows:
            track, artist, title = map(names.setdefault, named, named)
            yield listen_of(at, offset_s, track, artist, title, payload)


def _list_of(listen: Listen) -> str:
    return (listen.entry or "").partition("-")[0]


def listen_of(
    at: float, offset_s: int | None, track: str, artist: str, title: str, payload: str
) -> Listen:
    facts = json.loads(payload)
    facts |= {name: read(facts[name]) for name, read in _READERS.items() if name in facts}
    zone = timezone(timedelta(seconds=offset_s)) if offset_s else UTC
    return Listen(
        track=track, artist=artist, title=title, at=datetime.fromtimestamp(at, zone), **facts
    )


@lru_cache
def _situation(text: str) -> Situation:
    """The listens of a sitting share one."""
    return Situation.from_json(json.loads(text))


_READERS: dict[str, Callable[[Any], object]] = {
    "outcome": Outcome,
    "chosen_by": Chooser,
    "situation": lambda parts: _situation(as_json(parts)),
    "concentration": Concentration,
    "felt": lambda felt: Feeling(**felt),
}
