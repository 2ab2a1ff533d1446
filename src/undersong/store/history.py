"""Loading a profile's history."""

import json
from dataclasses import replace
from functools import cache
from sqlite3 import Connection
from typing import Any

import numpy as np

from undersong.domain.history import FACTS, History
from undersong.domain.words import Words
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
    rows = db.execute(
        """SELECT track, artist, title, at, offset_s, kind = 'play',
            json_extract(payload, '$.heard_s'), json_extract(payload, '$.left_s'),
            json_remove(payload, '$.heard_s', '$.left_s', '$.entry')
        FROM heard WHERE +profile = ? AND seq > ? ORDER BY seq""",
        [profile, after],
    )
    song_key, batches = cache(songs.song_key), [History.of([])]
    while batch := rows.fetchmany(_BATCH):
        tracks, artists, titles, at, offset_s, imported, heard_s, left_s, rest = zip(
            *batch, strict=True
        )
        named = zip(tracks, artists, titles, strict=True)
        # Without those three, few payloads differ, and each is read once.
        payloads = Words.of(rest)
        batches.append(
            replace(
                History.of_payloads(map(json.loads, payloads.distinct))[payloads.codes],
                track=Words.of(track or song_key(artist, title) for track, artist, title in named),
                at=np.array(at, float),
                offset_s=np.array(offset_s, float),
                imported=np.array(imported, bool),
                heard_s=np.array(heard_s, float),
                left_s=np.array(left_s, float),
            )
        )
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
