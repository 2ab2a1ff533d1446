"""What has been asked of the weather service, so that its limits hold across runs."""

from sqlite3 import Connection
from typing import NamedTuple

_KEPT_S = 86_400
"""The longest span that has a limit."""


class Pause(NamedTuple):
    until: float
    asked: bool
    """Whether the service asked for it. Otherwise it only failed."""
    reason: str
    """A clause."""


def spent(db: Connection, since: float, until: float) -> float:
    query = "SELECT total(weight) FROM weather_calls WHERE at > ? AND at <= ?"
    return float(db.execute(query, [since, until]).fetchone()[0])


def spend(db: Connection, at: float, weight: float) -> None:
    db.execute("DELETE FROM weather_calls WHERE at < ?", [at - _KEPT_S])
    db.execute("INSERT INTO weather_calls VALUES (?, ?)", [at, weight])


def pause(db: Connection, service: str, at: float) -> Pause | None:
    """The one in force. One that began after `at` is void, since the clock was set back."""
    row = db.execute(
        """SELECT until, asked, reason FROM weather_pauses
        WHERE service = ? AND since <= ? + 60 AND until > ?""",
        [service, at, at],
    ).fetchone()
    return Pause(*row) if row else None


def begin_pause(db: Connection, service: str, at: float, pause: Pause) -> None:
    db.execute("REPLACE INTO weather_pauses VALUES (?, ?, ?, ?, ?)", [service, at, *pause])


def end_pause(db: Connection, service: str) -> None:
    db.execute("DELETE FROM weather_pauses WHERE service = ?", [service])
