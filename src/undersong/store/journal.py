"""The journal: everything that a listener does, appended and never changed."""

import json
import uuid
from dataclasses import asdict
from datetime import UTC, datetime, timedelta, timezone
from sqlite3 import Connection
from typing import Any

from undersong.domain.listen import Chooser, Concentration, Listen, Outcome
from undersong.domain.mood import Feeling
from undersong.domain.situation import Situation

_PAYLOAD_VERSION = 1


def add_listen(db: Connection, profile: str, listen: Listen) -> None:
    payload = asdict(listen)
    at, *names = (payload.pop(column) for column in ("at", "track", "artist", "title"))
    _append(db, profile, "listen", at, payload, *names)


def add_setting(db: Connection, profile: str, at: datetime, name: str, value: object) -> None:
    _append(db, profile, "setting", at, {"name": name, "value": value})


def settings(db: Connection, profile: str) -> dict[str, Any]:
    """The latest value of each setting that the listener has changed."""
    rows = db.execute(
        "SELECT payload FROM events WHERE profile = ? AND kind = 'setting' ORDER BY seq", [profile]
    )
    changes = (json.loads(payload) for (payload,) in rows)
    return {change["name"]: change["value"] for change in changes}


def listens(db: Connection, profile: str, *, last: int | None = None) -> list[Listen]:
    """All of the listens of the profile's sessions, or the last few, oldest first."""
    rows = db.execute(
        """SELECT at, offset_s, track, artist, title, payload FROM events
        WHERE profile = ? AND kind = 'listen' AND source = 'session' ORDER BY seq DESC LIMIT ?""",
        [profile, -1 if last is None else last],
    )
    return [_listen(*row) for row in rows][::-1]


def _append(
    db: Connection,
    profile: str,
    kind: str,
    at: datetime,
    payload: dict[str, Any],
    track: str | None = None,
    artist: str | None = None,
    title: str | None = None,
) -> None:
    offset = at.utcoffset()
    when = at.timestamp(), None if offset is None else int(offset.total_seconds())
    what = track, artist, title, _PAYLOAD_VERSION, json.dumps(payload, allow_nan=False)
    db.execute(
        """INSERT INTO events
            (id, profile, source, kind, at, offset_s, track, artist, title, version, payload)
        VALUES (?, ?, 'session', ?, ?, ?, ?, ?, ?, ?, ?)""",
        [uuid.uuid4().hex, profile, kind, *when, *what],
    )


def _listen(
    at: float, offset_s: int | None, track: str, artist: str, title: str, payload: str
) -> Listen:
    facts = json.loads(payload)
    facts |= {
        "outcome": Outcome(facts["outcome"]),
        "chosen_by": Chooser(facts["chosen_by"]),
        "situation": Situation.from_json(facts["situation"]),
        "concentration": facts["concentration"] and Concentration(facts["concentration"]),
        "felt": facts["felt"] and Feeling(**facts["felt"]),
    }
    zone = timezone(timedelta(seconds=offset_s)) if offset_s else UTC
    return Listen(
        track=track, artist=artist, title=title, at=datetime.fromtimestamp(at, zone), **facts
    )
