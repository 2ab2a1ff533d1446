"""Loading a profile's history."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from sqlite3 import Connection
from typing import Any

import numpy as np

from undersong.domain.history import FACTS, History
from undersong.domain.words import Words
from undersong.names import songs
from undersong.store import stamps
from undersong.store.journal import SESSION
from undersong.store.snapshots import WORTH_KEEPING, Snapshots

# Python's objects for this many rows take some tens of megabytes.
_BATCH = 50_000

# Without the three facts that are taken out, few payloads differ, and each is read once.
_COLUMNS = """track, artist, title, at, offset_s, kind = 'play',
    json_extract(payload, '$.heard_s'), json_extract(payload, '$.left_s'),
    json_remove(payload, '$.heard_s', '$.left_s', '$.entry')"""


def load(db: Connection, profile: str, snapshots: Snapshots | None = None) -> History:
    """From its snapshot, if that still holds, and the listens that came after it."""
    name = f"history {profile}"
    key = f"{stamps.read(db, profile).journal} {songs.VERSION} {list(FACTS)} {WORTH_KEEPING}"
    saved = snapshots.load(name, key) if snapshots else None
    if saved and _holds(db, last := saved.pop("last")):
        roomy, later = History(**saved), _read(db, profile, after=last[0])
        if len(later) < WORTH_KEEPING:
            return roomy.filled(len(roomy) - WORTH_KEEPING, later)
        whole = History.joined([roomy[:-WORTH_KEEPING], later])
    else:
        whole = _in_time_order(_read(db, profile, after=0))
    if snapshots and len(whole) >= WORTH_KEEPING:
        # With room for the listens until the next one, so that they are added without a copy.
        roomy = History.joined([whole, whole[:WORTH_KEEPING]])
        snapshots.save(name, key, roomy.columns() | {"last": _last_event(db, 2**62)})
    return whole


def latest(db: Connection, profile: str, count: int) -> tuple[History, list[str | None]]:
    """The last listens of the profile's sessions, oldest first, and the entry of each."""
    rows = db.execute(
        f"""SELECT {_COLUMNS}, json_extract(payload, '$.entry') FROM heard
        WHERE profile = ? AND kind = 'listen' AND source = ? ORDER BY seq DESC LIMIT ?""",
        [profile, SESSION, count],
    ).fetchall()[::-1]
    return _history(rows, songs.song_key) if rows else History.of([]), [row[-1] for row in rows]


def _holds(db: Connection, last: tuple[Any, ...]) -> bool:
    """Whether all is as it was up to this event, and no listen of then has been undone since.

    A journal that was restored from a backup gives the same numbers to other events.
    """
    undone = db.execute(
        """SELECT 1 FROM events AS undo CROSS JOIN events ON events.id = undo.batch
        WHERE undo.kind = 'undo' AND +undo.seq > ?1 AND events.seq <= ?1""",
        last[:1],
    )
    return not undone.fetchone() and last == _last_event(db, last[0])


def _read(db: Connection, profile: str, *, after: int) -> History:
    query = f"SELECT {_COLUMNS} FROM heard WHERE +profile = ? AND seq > ? ORDER BY seq"
    rows = db.execute(query, [profile, after])
    song_key, batches = cache(songs.song_key), [History.of([])]
    while batch := rows.fetchmany(_BATCH):
        batches.append(_history(batch, song_key))
    return History.joined(batches)


def _history(rows: Sequence[tuple[Any, ...]], song_key: Callable[[str, str], str]) -> History:
    """From at least one row that begins with `_COLUMNS`."""
    tracks, artists, titles, at, offset_s, imported, heard_s, left_s, rest, *_ = zip(
        *rows, strict=True
    )
    named, payloads = zip(tracks, artists, titles, strict=True), Words.of(rest)
    return replace(
        History.of_payloads(map(json.loads, payloads.distinct))[payloads.codes],
        track=Words.of(track or song_key(artist, title) for track, artist, title in named),
        at=np.array(at, float),
        offset_s=np.array(offset_s, float),
        imported=np.array(imported, bool),
        heard_s=np.array(heard_s, float),
        left_s=np.array(left_s, float),
    )


def _in_time_order(history: History) -> History:
    """Imported plays fall in among the listens, whose own order holds even if a clock jumped."""
    if not history.imported.any():
        return history
    own = np.maximum.accumulate(np.where(history.imported, -np.inf, history.at))
    return history[np.argsort(np.where(history.imported, history.at, own), kind="stable")]


def _last_event(db: Connection, until: int) -> tuple[Any, ...]:
    query = "SELECT seq, id FROM events WHERE seq <= ? ORDER BY seq DESC LIMIT 1"
    return tuple(db.execute(query, [until]).fetchone() or ())
