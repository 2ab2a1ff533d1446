"""Loading a profile's history."""

import json
from collections.abc import Callable, Iterable
from functools import cache
from itertools import starmap
from sqlite3 import Connection, Cursor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from undersong.domain.catalog import Rows
from undersong.domain.history import FACTS, History
from undersong.domain.words import Words
from undersong.names import songs
from undersong.store import stamps
from undersong.store.journal import SESSION
from undersong.store.snapshots import WORTH_KEEPING, Snapshots

# Without the three facts that are taken out, few payloads differ, and each is read once.
_COLUMNS = """track, artist, title, json_remove(payload, '$.heard_s', '$.left_s', '$.entry'),
    at, offset_s, kind = 'play',
    json_extract(payload, '$.heard_s'), json_extract(payload, '$.left_s')"""
_NUMBERS = {"at": float, "offset_s": float, "imported": bool, "heard_s": float, "left_s": float}
# A row with its two texts as codes. It is a third of the size of one in a `History`.
_CODED = np.dtype([("track", np.int32), ("payload", np.int32), *_NUMBERS.items()])


def load(db: Connection, profile: str, snapshots: Snapshots | None = None) -> History:
    """From its snapshot, if that still holds, and the listens that came after it."""
    name = f"history {profile}"
    key = f"{stamps.read(db, profile).journal} {songs.VERSION} {list(FACTS)} {WORTH_KEEPING}"
    saved = snapshots.load(name, key) if snapshots else None
    if saved and _holds(db, last := saved.pop("last")):
        roomy, later = History(**saved), _history(_after(db, profile, last[0]))
        if len(later) < WORTH_KEEPING:
            return roomy.filled(len(roomy) - WORTH_KEEPING, later)
        roomy = History.joined([roomy[:-WORTH_KEEPING], later, later[:WORTH_KEEPING]])
    else:
        roomy = _history(_after(db, profile, 0), lambda rows: _with_room(_in_time_order(rows)))
        if len(roomy) < WORTH_KEEPING:
            return roomy
    if snapshots:
        snapshots.save(name, key, roomy.columns() | {"last": _last_event(db, 2**62)})
    return roomy[:-WORTH_KEEPING]


def latest(db: Connection, profile: str, count: int) -> tuple[History, list[str | None]]:
    """The last listens of the profile's sessions, oldest first, and the entry of each."""
    rows = db.execute(
        f"""SELECT {_COLUMNS}, json_extract(payload, '$.entry') FROM heard
        WHERE profile = ? AND kind = 'listen' AND source = ? ORDER BY seq DESC LIMIT ?""",
        [profile, SESSION, count],
    ).fetchall()[::-1]
    return _history(row[:-1] for row in rows), [row[-1] for row in rows]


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


def _after(db: Connection, profile: str, event: int) -> Cursor:
    query = f"SELECT {_COLUMNS} FROM heard WHERE +profile = ? AND seq > ? ORDER BY seq"
    return db.execute(query, [profile, event])


def _history(
    rows: Iterable[tuple[Any, ...]], order: Callable[[NDArray[np.void]], Rows] | None = None
) -> History:
    """From rows of `_COLUMNS`. Their `order` is found while they are still `_CODED`."""
    tracks: dict[str, int] = {}
    payloads: dict[str, int] = {}
    song_key = cache(songs.song_key)

    def code(track: str | None, artist: str, title: str, payload: str, *numbers: object) -> object:
        named = tracks.setdefault(track or song_key(artist, title), len(tracks))
        return named, payloads.setdefault(payload, len(payloads)), *numbers

    coded = np.fromiter(starmap(code, rows), _CODED)
    coded = coded[order(coded)] if order else coded
    own: dict[str, Any] = {name: coded[name].copy() for name in _NUMBERS}
    own["track"] = Words(coded["track"].copy(), tuple(tracks))
    which = coded["payload"].astype(np.intp)
    del coded
    shared = History.of_payloads(map(json.loads, payloads)).columns()
    return History(**own, **{name: x[which] for name, x in shared.items() if name not in own})


def _in_time_order(rows: NDArray[np.void]) -> Rows:
    """Imported plays fall in among the listens, whose own order holds even if a clock jumped."""
    imported, at = rows["imported"], rows["at"]
    own = np.maximum.accumulate(np.where(imported, -np.inf, at))
    return np.argsort(np.where(imported, at, own), kind="stable")


def _with_room(order: Rows) -> Rows:
    """Spare rows for the listens until the next snapshot, which are then added without a copy."""
    return order if len(order) < WORTH_KEEPING else np.append(order, order[:WORTH_KEEPING])


def _last_event(db: Connection, until: int) -> tuple[Any, ...]:
    query = "SELECT seq, id FROM events WHERE seq <= ? ORDER BY seq DESC LIMIT 1"
    return tuple(db.execute(query, [until]).fetchone() or ())
