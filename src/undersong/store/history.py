"""Loading a profile's history."""

from functools import cache
from sqlite3 import Connection
from typing import Any

import numpy as np

from undersong.domain.history import FACTS, History
from undersong.names import songs
from undersong.store import stamps
from undersong.store.snapshots import WORTH_KEEPING, Snapshots

# Python's objects for this many rows take some tens of megabytes.
_BATCH = 50_000


def load(db: Connection, profile: str, snapshots: Snapshots | None = None) -> History:
    """From the snapshot, if there is one, and the listens that came after it."""
    name, key = f"history {profile}", f"{stamps.read(db).journal} {songs.VERSION} {list(FACTS)}"
    saved = snapshots.load(name, key) if snapshots else None
    # A journal that was restored from a backup gives the same numbers to other events.
    if saved and (last := saved.pop("last")) == _last_event(db, last[0]):
        later = _read(db, profile, after=last[0])
        history = History(**saved)
        history = History.joined([history, later]) if len(later) else history
    else:
        history = later = _in_time_order(_read(db, profile, after=0))
    if snapshots and len(later) >= WORTH_KEEPING:
        snapshots.save(name, key, history.columns() | {"last": _last_event(db, 2**62)})
    return history


def _read(db: Connection, profile: str, *, after: int) -> History:
    facts = ", ".join(f"json_extract(payload, '$.{fact}')" for fact in FACTS)
    rows = db.execute(
        f"""SELECT track, artist, title, at, offset_s, kind = 'play', {facts}
        FROM heard WHERE +profile = ? AND seq > ? ORDER BY seq""",
        [profile, after],
    )
    song_key, batches = cache(songs.song_key), [History.of([])]
    while batch := rows.fetchmany(_BATCH):
        batches.append(History.from_rows([(x[0] or song_key(*x[1:3]), *x[3:]) for x in batch]))
    return History.joined(batches)


def _in_time_order(history: History) -> History:
    """Imported plays fall in among the listens, whose own order holds even if a clock jumped."""
    if not history.imported.any():
        return history
    own = np.maximum.accumulate(np.where(history.imported, -np.inf, history.at))
    return history[np.argsort(np.where(history.imported, history.at, own), kind="stable")]


def _last_event(db: Connection, until: int) -> tuple[Any, ...]:
    query = "SELECT seq, id FROM events WHERE seq <= ? ORDER BY seq DESC LIMIT 1"
    return tuple(db.execute(query, [until]).fetchone() or ())
